// Loreley against the same agent alone, on a real library: see docs/case-studies.md.
// Usage: npm run bench:study -- LIBRARY FOLDER AGENT_COMMAND [STEP...]
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { compare, conclude, describe } from "./study/compare";
import { LIBRARIES } from "./study/libraries";
import { alone, optimize, prepare, together } from "./study/steps";

const STEPS = { prepare, optimize, alone, together, compare, conclude };

const [name, folder, agent, ...chosen] = process.argv.slice(2);
if (!Object.hasOwn(LIBRARIES, name) || !agent || !chosen.every((step) => Object.hasOwn(STEPS, step))) {
  const [libraries, steps] = [LIBRARIES, STEPS].map((all) => Object.keys(all).join("|"));
  console.error(`Usage: npm run bench:study -- ${libraries} FOLDER AGENT_COMMAND [${steps}]...`);
  process.exit(2);
}
const study = { library: LIBRARIES[name], dir: resolve(folder), agent };

// A step's result is kept, so that a second call goes on after it.
const fileOf = (step) => join(study.dir, `${step}.json`);
const readResults = () =>
  Object.fromEntries(
    Object.keys(STEPS)
      .filter((step) => existsSync(fileOf(step)))
      .map((step) => [step, JSON.parse(readFileSync(fileOf(step), "utf8"))]),
  );

async function main() {
  for (const step of chosen.length > 0 ? chosen : Object.keys(STEPS)) {
    if (existsSync(fileOf(step))) continue;
    console.error(`==== ${name}: ${step}`);
    const start = Date.now();
    const result = await STEPS[step](study, readResults());
    writeFileSync(fileOf(step), JSON.stringify({ ...result, minutes: (Date.now() - start) / 60_000 }, null, 2));
  }
  for (const patch of readResults().conclude?.patches ?? []) console.log(describe(patch));
}

main();
