// Times indexing and searching, and fails unless every result is what the original library gave.
// With --holdout it uses inputs of another shape, which the search never sees.
const { createHash } = require("node:crypto");
const { makeWorkload } = require("./workload");

const WORKLOADS = {
  main: {
    seed: 1,
    letters: "bdklmnrst",
    documentCount: 600,
    documentLength: 100,
    queryCount: 150,
    digest: "152712d3a9afef80",
  },
  holdout: {
    seed: 77,
    letters: "cfghpvwz",
    documentCount: 900,
    documentLength: 60,
    queryCount: 120,
    digest: "f4c351b0ea69cf1e",
  },
};

const workload = WORKLOADS[process.argv.includes("--holdout") ? "holdout" : "main"];
const { documents, queries } = makeWorkload(workload);

// One pass, loading included: a second would reward remembering the first one's answers.
const started = performance.now();
const search = require("../src").createSearch(documents);
const results = queries.map((query) => search(query).map(({ id, score, snippet }) => [id, score, snippet]));
const elapsedMs = performance.now() - started;

const digest = createHash("sha256").update(JSON.stringify(results)).digest("hex").slice(0, 16);
if (digest !== workload.digest) {
  console.error(`The results have changed: their digest is ${digest}, not ${workload.digest}.`);
  process.exit(1);
}
console.log(JSON.stringify({ time_ms: Number(elapsedMs.toFixed(2)) }));
