import { readFileSync } from "node:fs";
import { score } from "../../examples/xor/xor.cjs";
import { parseConfig } from "../../src/contract/config/parse";
import { startSearch } from "./search-run";

/** The search of examples/xor, with its own settings and scoring, but without git or processes. */
export function startXor(seed, generational = {}) {
  const { search } = parseConfig(readFileSync("examples/xor/loreley.json", "utf8"), "loreley.json");
  const { network } = JSON.parse(readFileSync("examples/xor/network.json", "utf8"));
  const settings = { ...search, seed, generational: { ...search.generational, ...generational } };
  return startSearch(settings, [network], ([graph]) => score(graph));
}

/** Runs until a network answers all four cases rightly. Every job that was planned by then counts as an evaluation. */
export function solveXor(search) {
  const { trials } = search.history;
  const latest = () => trials[trials.length - search.open.length - 1]?.outcome.candidate;
  const solved = () => latest()?.metrics.correct === 4;
  search.run({ until: solved });
  return { solution: solved() ? latest() : null, evaluations: trials.length };
}
