import type { CheckFact } from "../../contract";
import { readCommit, replayStep, writeCommit } from "../../git";
import { countOf } from "../../present";
import { type Clash, compose, type Variation } from "../../search";
import { withEdits } from "../candidate";
import { type Ending, type JobRun, tryProposal } from "../evaluate";

/** Replays edits onto the job's base. Those that do not apply are left out, and a check says what was in their way. */
export async function runGraft(
  run: JobRun,
  { edits: adding, tuning }: Extract<Variation, { kind: "graft" }>,
): Promise<Ending> {
  const { job, bench } = run;
  const { objects } = bench.checkout;
  const { known = [], genome = null } = job.graft ?? {};
  const commitOf = (tree: string): Promise<string> =>
    writeCommit(objects, { tree, parents: [], seconds: 0, message: "Replay" });
  const treeOf = async (commit: string): Promise<string> => (await readCommit(objects, commit)).tree;

  const start = genome
    ? await commitOf(await bench.genes.write(await treeOf(job.plan.base), genome, await treeOf(job.root)))
    : job.plan.base;
  const { result, applied, clashes } = await compose(
    { base: start, held: job.inherited.edits, adding },
    known,
    async (from, to, onto) => {
      const replayed = await replayStep(objects, from, to, onto);
      return "tree" in replayed && replayed.tree !== (await treeOf(onto)) ? commitOf(replayed.tree) : null;
    },
  );
  const checks = clashes.map((clash): CheckFact => {
    const commit = known.find((edit) => edit.job === clash.edit)?.commit ?? job.plan.base;
    const detail = describeClash(clash);
    run.step.log(detail);
    return {
      commit,
      name: "applies",
      result: "failed",
      detail,
      ran: null,
      job: job.ordinal,
      timeMs: Date.now(),
      clash,
    };
  });
  if (result === job.plan.base) {
    return { checks, failure: { reason: "conflict", detail: checks.map(({ detail }) => detail).join(" ") } };
  }

  const lineage = withEdits(job, applied);
  const titles = known.filter((edit) => lineage.edits.includes(edit.job));
  const [only, ...others] = titles.filter((edit) => applied.includes(edit.job));
  const ending = await tryProposal(run, {
    tree: await treeOf(result),
    subject: only && others.length === 0 ? only.title : `Combine ${countOf(titles.length, "edit")}`,
    body: titles.map((edit) => `- ${edit.title} (job ${edit.job})`).join("\n"),
    edits: lineage.edits,
    tuning: tuning ?? lineage.tuning,
  });
  return { ...ending, checks: [...checks, ...(ending.checks ?? [])] };
}

function describeClash({ edit, needs, excludes }: Clash): string {
  const jobs = (edits: readonly number[]): string => `${edits.length === 1 ? "job" : "jobs"} ${edits.join(", ")}`;
  const causes = [
    ...(needs.length > 0 ? [`builds on ${jobs(needs)}`] : []),
    ...(excludes.length > 0 ? [`changes the same lines as ${jobs(excludes)}`] : []),
  ];
  return `The edit of job ${edit} ${causes.join(" and ") || "conflicts with the base"}.`;
}
