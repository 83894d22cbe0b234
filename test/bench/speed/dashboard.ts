// How soon real VS Code paints the dashboard of a large experiment, and how long a run blocks the extension host.
// npm run bench:dashboard -- [--candidates 10000] [--objectives 2] [--jobs 300] [--keep DIR] [--screenshot FILE]
// --keep leaves the seeded repository in DIR, or takes it from there.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { median } from "../../../src/search/arrays";
import { startEditor } from "../../real/editor/editor";
import { seedExperiment, writeConfig } from "./dashboard-experiment";

const PAINT_LIMIT_MS = 1000;
const STALL_LIMIT_MS = 100;
const OPENINGS = 5;
const PATIENCE = { timeout: 600_000 };

const { values } = parseArgs({
  options: {
    candidates: { type: "string", default: "10000" },
    objectives: { type: "string", default: "2" },
    jobs: { type: "string", default: "300" },
    keep: { type: "string" },
    screenshot: { type: "string" },
  },
});
const [candidates, objectives, jobs] = [values.candidates, values.objectives, values.jobs].map(Number);

/** An extension that shares the host with Loreley, and logs each time that its 5 ms timer is held up. */
function writeProbe(folder, log) {
  mkdirSync(folder);
  const manifest = { name: "probe", publisher: "bench", version: "1.0.0", engines: { vscode: "^1.104.0" } };
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ ...manifest, main: "probe.js", activationEvents: ["onStartupFinished"] }),
  );
  writeFileSync(
    join(folder, "probe.js"),
    `exports.activate = () => {
      let [last, cpu] = [Date.now(), process.cpuUsage()];
      setInterval(() => {
        const { user, system } = process.cpuUsage(cpu);
        const gap = { at: last, ms: Date.now() - last, cpuMs: Math.round((user + system) / 1000) };
        if (gap.ms > 10) require("node:fs").appendFileSync(${JSON.stringify(log)}, JSON.stringify(gap) + "\\n");
        [last, cpu] = [Date.now(), process.cpuUsage()];
      }, 5);
    };`,
  );
}

/** Runs in every frame. It notes the last click, and the end of the first frame in which the table knows all rows. */
const STOPWATCH = `
  addEventListener("click", () => { window.clickedAt = Date.now(); }, true);
  const watching = setInterval(() => {
    if (!(document.querySelector("#candidates [role=grid]")?.ariaRowCount > ${candidates})) return;
    clearInterval(watching);
    requestAnimationFrame(() => setTimeout(() => { window.paintedAt = Date.now(); }));
  }, 10);`;

async function timeOpening(window) {
  await window.command("Loreley: Open Dashboard");
  const body = window.webview().locator("body");
  await body.locator("#candidates .rows .row").first().waitFor(PATIENCE);
  let paintedAt = 0;
  while (!paintedAt) paintedAt = await sleep(100).then(() => body.evaluate(() => globalThis.paintedAt));
  return paintedAt - (await window.page.evaluate(() => globalThis.clickedAt));
}

async function measure(scratch) {
  const [dir, probe, log] = ["repo", "probe", "gaps.jsonl"].map((name) => join(scratch, name));
  const seeded = values.keep ?? join(scratch, "seeded");
  if (!existsSync(seeded)) {
    console.log(`Seeding ${candidates} candidates with ${objectives} objectives...`);
    await seedExperiment(seeded, objectives, candidates);
  }
  cpSync(seeded, dir, { recursive: true });
  writeConfig(dir, objectives, candidates + jobs);
  writeProbe(probe, log);
  const editor = await startEditor({ extraExtensions: [probe], settings: { "loreley.processes": 2 } });
  try {
    const window = await editor.open(dir);
    await window.page.addInitScript(STOPWATCH);
    await window.reload();
    await window.statusItem().filter({ hasText: /\d/ }).waitFor(PATIENCE);
    // The rest of the editor is still starting.
    await sleep(5000);

    const openedFrom = Date.now();
    const paints = [];
    for (let opening = 0; opening < OPENINGS; opening++) {
      if (opening > 0) await window.command("View: Close All Editors");
      paints.push(await timeOpening(window));
    }
    await window.showSidebar();
    const runFrom = Date.now();
    await window.command("Loreley: Start Experiment");
    const total = (candidates + jobs).toLocaleString("en");
    await window
      .webview()
      .locator(".run", { hasText: `finished${total} of` })
      .waitFor(PATIENCE);
    await sleep(2000);
    const runTo = Date.now();
    if (values.screenshot) await window.screenshot(values.screenshot);

    const gaps = readFileSync(log, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const between = (from, to) =>
      gaps.filter(({ at }) => at >= from && at < to).map((gap) => ({ ...gap, at: gap.at - from }));
    return { paints, opening: between(openedFrom, runFrom), running: between(runFrom, runTo), runMs: runTo - runFrom };
  } finally {
    await editor.close();
  }
}

function reportStalls(title, gaps) {
  const longest = gaps.toSorted((a, b) => b.ms - a.ms);
  const over = longest.filter(({ ms }) => ms > STALL_LIMIT_MS);
  console.log(`${title}: longest stall ${longest[0]?.ms ?? "under 10"} ms, ${over.length} over ${STALL_LIMIT_MS} ms`);
  // Far less CPU time than wall time means that the machine was busy, or the host waited for the disk.
  for (const { at, ms, cpuMs } of over.slice(0, 12))
    console.log(`  ${ms} ms (${cpuMs} ms of CPU) after ${(at / 1000).toFixed(1)} s`);
  return over.length;
}

async function main() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "loreley-bench-")));
  try {
    const { paints, opening, running, runMs } = await measure(scratch);
    console.log(`Command to paint: ${paints.join(", ")} ms; median ${median(paints)} ms (limit ${PAINT_LIMIT_MS})`);
    const stalls =
      reportStalls("While opening", opening) +
      reportStalls(`During a run of ${jobs} jobs in ${Math.round(runMs / 1000)} s`, running);
    if (median(paints) > PAINT_LIMIT_MS || stalls > 0) process.exitCode = 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

void main();
