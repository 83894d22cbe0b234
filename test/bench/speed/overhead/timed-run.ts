import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const AS_SCHEDULER = "--as-scheduler";

/** Runs the experiment in `dir` in a process of its own. Times are in milliseconds from that process's start. */
export function timedRun(dir, options) {
  const args = [process.argv[1], AS_SCHEDULER, JSON.stringify({ dir, ...options })];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 28 }));
}

/** The other end of `timedRun`. Only this process loads the product, which would slow the bare loop's spawns. */
export async function beScheduler({ dir, ...options }) {
  const { loadExperiment } = await import("../../../../src/views/load");
  const { startRun } = await import("../../../../src/api/run");
  const run = await startRun(await loadExperiment(join(dir, "loreley.json")), {
    packageDir: process.cwd(),
    ...options,
  });
  const ingestedAtMs = [];
  run.onNotice(({ kind }) => kind === "ingested" && ingestedAtMs.push(performance.now()));
  const { jobs } = await run.done;
  if (jobs.failed > jobs.skipped || jobs.total !== options.maxJobs) throw new Error(`Jobs: ${JSON.stringify(jobs)}`);
  console.log(JSON.stringify({ ingestedAtMs, jobs, peakMb: process.resourceUsage().maxRSS / 1024 }));
}
