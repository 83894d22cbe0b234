// How much of a gain shrink keeps, and how many useless edits it drops. All patches and noise are synthetic and seeded.
// Usage: npm run bench:shrink [-- TRIALS [FIRST_SEED]]
import { mean } from "../../src/search/arrays";
import { Random } from "../../src/search/random";
import { drawPatch, simulateShrink } from "./verify/shrinking";

const MIN_KEPT = 0.95;
const MIN_DROPPED = 0.8;

const [trials = 100, firstSeed = 1000] = process.argv.slice(2).map(Number);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

const SETTINGS = [
  ...[0, 0.02, 0.05].flatMap((noise) =>
    [1, 2].flatMap((objectives) => [false, true].map((isTangled) => ({ noise, objectives, isTangled }))),
  ),
  ...[0.02, 0.05].flatMap((noise) => [
    { noise, isTangled: true, machine: "drift and stalls" },
    { noise, isTangled: true, machine: "heavy tails" },
    { noise, isKnown: false },
  ]),
].map((setting) => ({ objectives: 1, isTangled: false, machine: "normal", isKnown: true, ...setting }));

async function main() {
  console.log(`shrink, ${trials} patches in each line:`);
  for (const setting of SETTINGS) {
    const results = [];
    for (let seed = firstSeed; seed < firstSeed + trials; seed++) {
      results.push(await simulateShrink(drawPatch(new Random(seed, "patch"), setting), { ...setting, seed }));
    }
    const average = (field) => mean(results.map((result) => result[field]));
    const { noise, machine, objectives, isTangled, isKnown } = setting;
    const name = `${percent(noise)} ${machine}, ${objectives} obj., ${isTangled ? "tangled" : "plain"}${isKnown ? "" : ", no search"}:`;
    const isMet = average("shareKept") >= MIN_KEPT && average("shareDropped") >= MIN_DROPPED;
    const whole = mean(results.map(({ shareKept }) => Number(shareKept >= MIN_KEPT)));
    console.log(
      `  ${name.padEnd(42)} keeps ${percent(average("shareKept"))} (at least 95% in ${percent(whole)}), ` +
        `drops ${percent(average("shareDropped"))}, ${average("measurements").toFixed(0)} measurements, ` +
        `${average("checks").toFixed(0)} checks${isMet ? "" : "  MISSED"}`,
    );
    if (!isMet) process.exitCode = 1;
  }
}

main();
