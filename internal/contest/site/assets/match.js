// The page of one match of a contest.
import "scrim/page.js";
import { mountPlayer } from "scrim/player/mount.js";
import { served } from "scrim/player/source.js";

const root = document.getElementById("player");
if (root?.dataset.source) mountPlayer(root, served(root.dataset.source), { linked: true });
