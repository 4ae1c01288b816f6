// The page of one match.
import "scrim/drop.js";
import { el } from "scrim/dom.js";
import { mountPlayer } from "scrim/player/mount.js";
import { embedded, served } from "scrim/player/source.js";

const root = document.getElementById("player");
if (root) {
  const path = root.dataset.source;
  if (path) {
    const link = el("a", { className: "button", href: `${path}/export`, title: "Save the match as one HTML file" }, "Export");
    document.getElementById("tools")?.append(link);
  }
  // Leaving the page would let a paused match go on.
  if (root.hasAttribute("data-live")) for (const link of document.querySelectorAll(".bar nav a")) link.setAttribute("target", "_blank");
  mountPlayer(root, path ? served(path) : embedded(), { linked: true });
}
