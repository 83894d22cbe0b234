// Usage: loreley front --json | node compare.cjs
// Measures the front again, on files that the search has not seen, beside the stock quality levels.
const { execFileSync } = require("node:child_process");
const { json } = require("node:stream/consumers");
const { holdoutFiles } = require("./files.cjs");
const { measure, stockParams } = require("./measure.cjs");

const ROUNDS = 5;

/** Every setting is measured once in each round, so that a slow spell of the machine hits all alike. */
function measureAll(settings) {
  const files = holdoutFiles();
  const rounds = Array.from({ length: ROUNDS }, () => settings.map(({ params }) => measure(files, params)));
  return settings.map((setting, index) => {
    const byTime = rounds.map((round) => round[index]).sort((a, b) => a.cpu_ms - b.cpu_ms);
    return { ...setting, ...byTime[ROUNDS >> 1] };
  });
}

function change(value, stock) {
  return `${value > stock ? "+" : ""}${(100 * (value / stock - 1)).toFixed(1)}%`;
}

function compare(front) {
  const found = front.map(({ commit }) => {
    return { commit, params: JSON.parse(execFileSync("git", ["show", `${commit}:./params.json`], { cwd: __dirname })) };
  });
  const levels = Array.from({ length: 12 }, (_, quality) => ({ params: stockParams(quality) }));
  const measured = measureAll([...levels, ...found]);
  const tuned = measured.splice(levels.length);
  console.log("| Stock quality | Bytes | CPU ms | Fastest on the front that is no larger | Bytes | CPU time |");
  console.log("| --- | --- | --- | --- | --- | --- |");
  for (const { params, bytes, cpu_ms } of measured) {
    const [match] = tuned.filter((each) => each.bytes <= bytes).sort((a, b) => a.cpu_ms - b.cpu_ms);
    const rival = match
      ? [
          `${match.commit.slice(0, 8)}, quality ${match.params.quality}`,
          change(match.bytes, bytes),
          change(match.cpu_ms, cpu_ms),
        ]
      : ["none", "", ""];
    console.log(`| ${[params.quality, bytes, cpu_ms.toFixed(1), ...rival].join(" | ")} |`);
  }
}

json(process.stdin).then(compare);
