// Commits travel with the jobs and the reports, so that no machine needs another's disk.
import { hostname } from "node:os";
import type { Failure, Job, JobReport } from "../../contract";
import { createBundle, MAX_BUNDLE_BYTES } from "../../git";
import { traitsOf } from "../../search";

/** All that a worker must hold to run the job. */
export function commitsOf({ plan, graft, briefing, challenge, reference }: Job): string[] {
  const ofEdits = (graft?.known ?? briefing?.shown ?? challenge?.edits ?? []).flatMap(({ base, commit }) => [
    base,
    commit,
  ]);
  return [...new Set([...traitsOf(plan).commits, ...ofEdits, ...(reference ? [reference.commit] : [])])];
}

/** The bundle as Base64, null when none is needed, or the failure of a job whose commits are too large to send. */
export async function pack(
  top: string,
  commits: readonly string[],
  known: readonly string[],
): Promise<{ readonly bundle: string | null } | Failure> {
  const bytes = await createBundle(top, commits, known);
  if (!bytes || bytes.length <= MAX_BUNDLE_BYTES) return { bundle: bytes?.toString("base64") ?? null };
  const mebibytes = (size: number): number => Math.ceil(size / 1024 / 1024);
  const detail = `Its commits take ${mebibytes(bytes.length)} MiB, and the queue carries at most ${mebibytes(MAX_BUNDLE_BYTES)} MiB.`;
  return { reason: "out-of-scope", detail };
}

/** The report of a job that no worker could run. */
export function failedReport({ ordinal, token }: Job, failure: Failure): JobReport {
  const result = {
    host: hostname(),
    durationMs: 0,
    commit: null,
    failure,
    summary: null,
    usage: null,
  };
  return { ordinal, token, result, setback: null, log: "", prompt: null };
}
