import { addCommit, type RunOptions, startRunInThread } from "../../api";
import type { JobView } from "../../contract";
import { estimateOf, shortHash } from "../../present";
import { describeChanges } from "../describe";
import { acknowledge, commandButtons, notify } from "../messages";
import { choose } from "../questions";
import { type Call, freshSession } from "./call";
import { hostRun } from "./run";

/** Enters HEAD as a candidate, in the run that is going on or else in one of its own, and says how it did. */
export async function evaluateCommit(call: Call): Promise<void> {
  const session = await freshSession(call);
  const { watch, status } = session;
  if (!watch || !status) throw session.problem;
  const choices = status.islands.map(({ id }) => ({ value: id, label: id, icon: "globe" }));
  const island = choices.length > 1 ? await choose("Evaluate Current Commit", "Which island?", choices) : undefined;
  let commit = "";
  const add = async (options: RunOptions) => {
    const added = await addCommit(watch, "HEAD", { ...options, island }, startRunInThread);
    commit = added.commit;
    acknowledge(`Evaluating ${shortHash(commit)}`);
    return added.run;
  };
  const outcome = (): JobView | undefined =>
    Array.from({ length: (session.status?.jobs.total ?? 0) - status.jobs.total }, (_, index) =>
      session.watch?.job(status.jobs.total + index),
    ).find((job): job is JobView => job?.commit === commit && (job.state === "succeeded" || job.state === "failed"));

  const run = await (session.isLive ? add({ packageDir: call.context.extensionPath }) : hostRun(call, session, add));
  await (run ? run.done : session.until(() => outcome() !== undefined || !session.isLive));
  const job = outcome();
  const name = `Your commit ${shortHash(commit)}`;
  if (!job) return notify("info", `${name} will be evaluated when the experiment resumes.`);
  const buttons = commandButtons(
    { "Show Log": "loreley.showLog" },
    { experiment: session.configPath, ordinal: job.ordinal },
  );
  if (job.reason) return notify("warning", `${name} failed as ${job.reason}. ${job.detail?.slice(0, 300)}`, buttons);
  const place = job.improved ? "joins its island's front" : job.admitted ? "becomes an elite" : "is no elite";
  notify("info", `${name} ${place}: ${describeChanges(status, estimateOf(job))}.`, buttons);
}
