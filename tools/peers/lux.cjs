// Prints how many milliseconds the official Lux engine takes, in its first run and at its best of seven, for one of two jobs:
//   node lux.cjs LIBRARY maps COUNT    generating the maps of seeds 1 to COUNT
//   node lux.cjs LIBRARY REPLAY        the turns of a replay, without its observations
"use strict";
const fs = require("node:fs");

const [library, work, count] = process.argv.slice(2);
const { LuxDesignLogic } = require(library);
const { generateGame } = require(`${library}/Game/gen`);
const nothing = () => {};
LuxDesignLogic.sendAllAgentsGameInformation = nothing;

/** @returns {number} */
function timeMaps() {
  const began = performance.now();
  for (let seed = 1; seed <= Number(count); seed++) generateGame({ seed });
  return performance.now() - began;
}

/**
 * @param {{seed: number, width?: number, height?: number, allCommands: object[][]}} replay
 * @returns {Promise<number>}
 */
async function timeTurns({ seed, width, height, allCommands }) {
  const agents = [0, 1].map((id) => ({ id, name: "", isTerminated: () => false }));
  const log = { warn: nothing, detail: nothing, error: nothing, info: nothing };
  const configs = { seed, width, height, mapType: "random", storeReplay: false, storeReplayDirectory: ".", out: "unused.json" };
  const match = { configs, agents, log, throw: nothing, send: nothing, sendAll: nothing };
  await LuxDesignLogic.initialize(match);
  const began = performance.now();
  let status;
  for (const commands of allCommands) status = await LuxDesignLogic.update(match, commands);
  if (status !== "finished") throw new Error("the match did not repeat");
  return performance.now() - began;
}

async function main() {
  const replay = work === "maps" ? null : JSON.parse(fs.readFileSync(work, "utf8"));
  const times = [];
  while (times.length < 7) times.push(replay ? await timeTurns(replay) : timeMaps());
  console.log(JSON.stringify([times[0], Math.min(...times)]));
}

main();
