// Real timings with their real noise. Only the agent is scripted: call n rewrites the nth stage of a small program.

import { expect, test } from "vitest";
import { makeRepository } from "../support/repository";

/** A stage is as slow as the number of passes that it makes over the text. */
const PASSES = 10;
const EDITS = [2, 30, 1, 10, 2, 25, 1, 2, 10, 30, 1, 2];
const stageOf = (passes, note = "") => `${note}module.exports = ${passes};\n`;

const BENCHMARK = `
const { createHash } = require("node:crypto");
const text = Buffer.alloc(1 << 20, "text");
const before = process.cpuUsage();
for (let stage = 0; stage < ${EDITS.length}; stage++) {
  for (let pass = require("./stages/" + stage + ".js"); pass > 0; pass--) createHash("md5").update(text).digest();
}
const { user, system } = process.cpuUsage(before);
console.log("METRIC ms=" + (user + system) / 1000);
`;

test("of a dozen edits, best holds those that save time and none that costs it", { timeout: 300_000 }, async () => {
  const stages = EDITS.map((_, stage) => [`stages/${stage}.js`, stageOf(PASSES)]);
  const repo = makeRepository({ ...Object.fromEntries(stages), "bench.js": BENCHMARK });
  const edits = EDITS.map((passes, stage) => [`../edits/${stage}.js`, stageOf(passes, "// Rewritten.\n")]);
  repo.write(Object.fromEntries(edits));
  const next = `for n in ${[...EDITS.keys()].join(" ")}; do mkdir "${repo.outside}/edits/taken$n" 2>/dev/null && break; done`;
  repo.configure({
    goal: "Make it faster.",
    objectives: [{ name: "ms", direction: "min" }],
    evaluator: { command: "node bench.js" },
    agents: [{ type: "command", command: `${next}; cp "${repo.outside}/edits/$n.js" stages/` }],
    budget: { agentCalls: EDITS.length },
  });

  const { best, noisy } = await repo.json("run");
  expect(noisy).toBe(true);
  const changed = repo.git("diff", "--name-only", "HEAD", best.commit).split("\n");
  const stagesThat = (holds) => [...EDITS.keys()].filter((stage) => holds(stage) && EDITS[stage] !== PASSES);
  expect(stagesThat((stage) => changed.includes(`stages/${stage}.js`))).toEqual(
    stagesThat((stage) => EDITS[stage] < PASSES),
  );
});
