// Selections a second on loopback while an evolution runs, and the time and memory that a million records take.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gatherRecords } from "../../../src/records/gather";
import { createScorer } from "../../../src/records/score";
import { Random } from "../../../src/search/random";
import { loadExperiment } from "../../../src/views/load";
import { call } from "../../support/http";

const CLI = resolve("dist/cli.js");
const CONNECTIONS = 32;
const SECONDS = 10;
const WARM_UP_SECONDS = 3;
const TARGET_PER_SECOND = 2000;

async function drive(url, withOutcomes, seconds = SECONDS) {
  const latenciesMs = [];
  const perSecond = new Array(seconds).fill(0);
  const start = performance.now();
  const client = async () => {
    for (let now = start; now - start < seconds * 1000; now = performance.now()) {
      const { status, body } = await call(`${url}/arms/select`, "POST");
      if (status !== 200) throw new Error(body.error);
      latenciesMs.push(performance.now() - now);
      perSecond[Math.floor((now - start) / 1000)]++;
      if (!withOutcomes) continue;
      const outcome = {
        decision_id: body.decision_id,
        success: true,
        metrics: { quality: 0.8, cost: 0.003, latency: 2000 },
      };
      if (!(await call(`${url}/arms/outcome`, "POST", outcome)).body.recorded)
        throw new Error("An outcome was refused");
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, client));
  latenciesMs.sort((a, b) => a - b);
  const quantile = (share) => Number(latenciesMs[Math.floor(share * latenciesMs.length)].toFixed(1));
  return {
    perSecond: Math.round(latenciesMs.length / seconds),
    slowestSecond: Math.min(...perSecond),
    p50Ms: quantile(0.5),
    p99Ms: quantile(0.99),
  };
}

async function measureSelections(dir) {
  execFileSync(process.execPath, [CLI, "init", dir, "--template", "fleet"]);
  const { config } = await loadExperiment(join(dir, "loreley.json"));
  const genes = { "config.json": Object.fromEntries(config.search.genes.map(({ key, gene }) => [key, gene])) };
  // The search must outlast the measurement, so it may not converge.
  const generational = { population: 100, generations: 10_000, mutationRate: 0.3, plateau: { generations: 10_000 } };
  const { objectives, strategy } = config.search;
  writeFileSync(
    join(dir, "loreley.json"),
    JSON.stringify({ objectives, evaluator: { records: config.evaluator.records }, genes, strategy, generational }),
  );

  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--arms", "8", "--no-token"], {
    cwd: dir,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const url = String(await once(server.stdout, "data")).trim();
    const progress = async () => (await call(`${url}/ga/convergence`, "GET")).body.optimizers.default;
    for (const jobs of [20, 40, 90]) await call(`${url}/ga/evolve`, "POST", { wait: true, max_jobs: jobs });
    await call(`${url}/ga/evolve`, "POST");
    while ((await progress()).jobs <= 150 && (await progress()).evolving) await sleep(200);
    const arms = (await call(`${url}/arms`, "GET")).body.arms.length;
    const rows = {};
    for (const [name, withOutcomes] of [
      ["selections", false],
      ["selections, each with its outcome", true],
    ]) {
      await drive(url, withOutcomes, WARM_UP_SECONDS);
      const before = await progress();
      const figures = await drive(url, withOutcomes);
      const after = await progress();
      if (!after.evolving || after.jobs === before.jobs) throw new Error(`No evolution ran meanwhile: ${after.error}`);
      rows[name] = { ...figures, arms, jobsMeanwhile: after.jobs - before.jobs };
    }
    console.table(rows);
    if (rows.selections.perSecond >= TARGET_PER_SECOND) return;
    console.error(`Fewer than ${TARGET_PER_SECOND} selections a second.`);
    process.exitCode = 1;
  } finally {
    server.kill("SIGTERM");
    await once(server, "exit");
  }
}

/** Every row is a configuration of its own, which is the worst case. */
async function measureLoading(dir, count) {
  execFileSync(process.execPath, [CLI, "init", dir, "--template", "rag-retrieval"]);
  const experiment = await loadExperiment(join(dir, "loreley.json"));
  const { records } = experiment.config.evaluator;
  const random = new Random(1);
  const row = () => [
    random.int(128, 2048),
    random.int(0, 512),
    random.int(3, 50),
    random.int(30, 90) / 100,
    "haiku",
    random.int(0, 1000) / 1000,
    random.int(0, 1000) / 1000,
  ];
  const path = join(dir, records.file);
  writeFileSync(path, "chunk_size,chunk_overlap,top_k,similarity_threshold,reranking_model,precision,recall\n");
  for (let done = 0; done < count; done += 10_000)
    appendFileSync(path, `${Array.from({ length: 10_000 }, row).join("\n")}\n`);

  const start = performance.now();
  const { layout, snapshot } = await gatherRecords(experiment, records, {}, []);
  const loaded = performance.now();
  const score = createScorer({ layout, snapshot });
  const indexed = performance.now();
  for (let topK = 3; topK < 23; topK++)
    if (score([192, 512, "haiku", 0.7, topK]).failure) throw new Error("No evidence");
  console.table([
    {
      records: count,
      seconds: Number(((loaded - start) / 1000).toFixed(1)),
      configurationsKept: snapshot.points.length,
      peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
      msPerScore: Number(((performance.now() - indexed) / 20).toFixed(1)),
    },
  ]);
}

async function main() {
  const [part, count = "1000000"] = process.argv.slice(2);
  const dir = mkdtempSync(join(tmpdir(), "loreley-bench-"));
  try {
    await (part === "records" ? measureLoading(dir, Number(count)) : measureSelections(dir));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

main();
