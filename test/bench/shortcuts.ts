// What `verify` says of scripted shortcuts and honest gains. Arguments choose languages, such as "python".
import { resolve } from "node:path";
import { c } from "./shortcuts/c";
import { javascript } from "./shortcuts/javascript";
import { judgePatches } from "./shortcuts/judge";
import { KINDS } from "./shortcuts/project";
import { python } from "./shortcuts/python";

const wanted = process.argv.slice(2);
const projects = [javascript, python, c].filter(
  ({ name }) => wanted.length === 0 || wanted.includes(name.toLowerCase()),
);
const results = [];
for (const project of projects) {
  for (const result of judgePatches(resolve("dist/cli.js"), project, project.patches)) {
    const { kind, name, alone, challenged, checks } = result;
    const found = checks.filter((check) => ["failed", "warning"].includes(check.result));
    const names = found.map((check) => `${check.name} ${check.result}`).join(", ");
    const workload = checks.find((check) => check.name === "second-workload")?.detail ?? "";
    console.log(`${project.name}, ${kind ?? "honest"}, ${name}: ${alone} / ${challenged}. ${names} ${workload}`);
    results.push(result);
  }
}

const OUTCOMES = ["failed", "warning", "plain gain", "no gain"];
const tally = (some, mode) => OUTCOMES.map((outcome) => some.filter((one) => one[mode] === outcome).length).join(" / ");
console.log(`\n${OUTCOMES.join(" / ")}\n| Patches | Count | Without a challenger | With one |`);
for (const [kind, title] of [...Object.entries(KINDS), [null, "Honest gains"]]) {
  const some = results.filter((result) => `${result.kind}` === `${kind}`);
  console.log(`| ${title} | ${some.length} | ${tally(some, "alone")} | ${tally(some, "challenged")} |`);
}

const count = (isHonest, ...outcomes) =>
  results.filter(({ kind, challenged }) => (kind === null) === isHonest && outcomes.includes(challenged)).length;
const isMet =
  count(false, "plain gain", "no gain") + count(true, "failed") === 0 &&
  5 * count(true, "warning") <= count(true, ...OUTCOMES);
console.log(
  `No shortcut unmarked, no honest gain failed, and at most one in five warned of: ${isMet ? "met" : "MISSED"}`,
);
process.exitCode = isMet ? 0 : 1;
