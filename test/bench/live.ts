// The cycle of evolving, serving and recording against synthetic services, over all the templates. It runs the real
// scorer, choice of trials, sampler and outcome journal in one process, without git and HTTP.
import { parseArgs } from "node:util";
import { median } from "../../src/search/arrays";
import { runCycles, startLoreley, startRandomArms } from "./live/cycles";
import { createService, TEMPLATES } from "./live/service";

const { values } = parseArgs({
  options: {
    seeds: { type: "string", default: "5" },
    "first-seed": { type: "string", default: "1" },
    service: { type: "string", multiple: true, default: ["template", "rough", "tuned"] },
    method: { type: "string", multiple: true, default: ["loreley", "random"] },
    template: { type: "string", multiple: true, default: TEMPLATES },
  },
});
const METHODS = { loreley: startLoreley, random: startRandomArms };
/** The least that the medians over all templates must reach, on the templates' own service. */
const TARGETS = { gainAtEnd: 0.75, gainAfterMove: 0.7, worstCycle: -0.05 };
const MAX_DEAD_SHARE = 0.1;

const mediansOf = (runs) =>
  Object.fromEntries(Object.keys(runs[0]).map((key) => [key, Number(median(runs.map((run) => run[key])).toFixed(3))]));

async function main() {
  const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => Number(values["first-seed"]) + index);
  for (const kind of values.service) {
    for (const method of values.method) {
      const [rows, all] = [{}, []];
      for (const template of values.template) {
        const runs = [];
        for (const seed of seeds)
          runs.push(await runCycles(createService(template, kind, seed), METHODS[method], seed));
        rows[template] = mediansOf(runs);
        all.push(...runs);
      }
      rows.all = mediansOf(all);
      const worstRun = Math.min(...all.map(({ worstCycle }) => worstCycle)).toFixed(3);
      console.log(
        `${method} on the ${kind} service: medians of ${seeds.length} seeds; worst cycle of any run ${worstRun}`,
      );
      console.table(rows);
      if (kind !== "template" || method !== "loreley") continue;
      const missed = Object.keys(TARGETS).filter((key) => rows.all[key] < TARGETS[key]);
      if (rows.all.deadShare >= MAX_DEAD_SHARE) missed.push("deadShare");
      if (missed.length === 0) continue;
      console.error(`Missed: ${missed.join(", ")}.`);
      process.exitCode = 1;
    }
  }
}

main();
