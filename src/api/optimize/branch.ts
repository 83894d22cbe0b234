// A verified change as a branch that can be sent: one commit for each edit, with its reasons and its effect.
import { type ProofOptions, UserError, type Verification } from "../../contract";
import { secretMask } from "../../evaluation";
import {
  addBranch,
  commitAsUser,
  findCommit,
  isAncestor,
  requireStarted,
  type Step,
  splitByEdits,
  subjectsSince,
  treeOf,
} from "../../git";
import { changesText, effectText, joinTitles, roundsText } from "../../present";
import { at, type EditFact, mendsOf, metricOf } from "../../search";
import {
  type Description,
  type ExperimentWatch,
  editsOf,
  factOf,
  inertText,
  reasonsOf,
  tuningSubject,
} from "../../views";
import { checkMix, defaultBranchName, onHead } from "../handover";
import { describeChange } from "./describe";

/** Git's convention for a message's body. */
const LINE_OF_BODY = /(?=.{73})(.{1,72}) +/g;

export interface SeriesBranch {
  readonly branch: string;
  readonly commit: string;
  readonly subjects: readonly string[];
  /** False when an earlier call has made it. */
  readonly isNew: boolean;
}

export async function branchByEdits(
  watch: ExperimentWatch,
  verification: Verification,
  describe: () => Promise<Description | null>,
  options: ProofOptions,
): Promise<SeriesBranch> {
  const { experiment } = watch;
  const { top } = experiment.workspace;
  const standings = requireStarted(experiment, watch.standings());
  const { commit: candidate } = verification;
  const [root, head] = [standings.root.commit, await findCommit(top, "HEAD")];
  // What was proven is the change on the root. Only after an amend or a rebase would that bring dropped commits back.
  const base = head === null || (await isAncestor(top, root, head)) ? root : head;
  const tip = base === root ? candidate : await onHead(watch, candidate, base);
  const fact = factOf(watch, candidate);
  const tuning = tuningSubject(standings, fact);
  const all = await splitByEdits(top, { base, tip, edits: editsOf(standings, fact) });
  // Without tuned values, what belongs to no edit is a remnant, and joins the first commit.
  const steps = joinMended(
    watch,
    all.filter(({ edits }) => edits.length > 0 || tuning !== null || all.length === 1),
  );
  if (steps.length === 0)
    throw new UserError(
      "HEAD already holds this change.",
      'To search on from it, give the config a new "name".',
      "no-gain",
    );
  const branch = defaultBranchName(watch, candidate);
  const existing = await findCommit(top, `refs/heads/${branch}`);
  if (existing && (await treeOf(top, existing)) === (await treeOf(top, tip)) && existing !== candidate)
    return { branch, commit: existing, subjects: await subjectsSince(top, base, existing), isNew: false };
  if (existing)
    throw new UserError(`The branch ${branch} exists, with other commits.`, "Rename or delete it.", "branch-exists");
  if (base !== root) await checkMix(watch, { candidate, head: base, commit: tip }, options);

  // Edits that cannot be taken apart have rewritten each other, so their own words tell of code that is gone.
  const descriptions: (Description | null)[] = [];
  for (const [index, { tree, edits }] of steps.entries()) {
    const change = { candidate, from: steps[index - 1]?.tree ?? base, to: tree, edits };
    descriptions.push(await (steps.length === 1 ? describe() : describeChange(watch, change, options)));
  }
  const mask = secretMask(experiment.config, process.env);
  const commits = steps.map((step, index) => {
    const { edits, tree } = step;
    const described = descriptions[index];
    const subject = edits.length > 0 ? joinTitles(edits.map(({ title }) => title)) : (tuning ?? fact?.subject ?? "");
    const reasons = edits.map((edit) => (edits.length > 1 ? `${edit.title}. ${reasonsOf(edit)}` : reasonsOf(edit)));
    const measured = `${changesText(verification)}, in ${roundsText(verification)} against the unchanged code.`;
    const body = [
      ...(described ? [described.summary] : reasons),
      ...(steps.length > 1 && !described ? effectsOf(watch, step) : []),
      index === steps.length - 1 && `Verified${steps.length > 1 ? " with the commits before it" : ""}: ${measured}`,
    ];
    const inert = (words: string): string => inertText(mask(words));
    const text = inert(body.filter(Boolean).join("\n\n")).replace(LINE_OF_BODY, "$1\n");
    const title = inert(described?.title ?? subject) || "Improve the benchmark's result";
    return { tree, subject: title, message: `${title}\n\n${text}`.trim() };
  });

  const commit = await commitAsUser(top, base, commits);
  await addBranch(top, branch, commit);
  return { branch, commit, subjects: commits.map(({ subject }) => subject), isNew: true };
}

/** A mend may put right any edit before it, and a branch should hold no commit that is known to be wrong. */
function joinMended({ state }: ExperimentWatch, steps: readonly Step<EditFact>[]): readonly Step<EditFact>[] {
  const isMend = ({ job }: EditFact): boolean => mendsOf(at(state.jobs, job).plan).length > 0;
  const count = steps.findLastIndex(({ edits }) => edits.some(isMend)) + 1;
  if (count === 0) return steps;
  const joined = { tree: at(steps, count - 1).tree, edits: steps.slice(0, count).flatMap(({ edits }) => edits) };
  return [joined, ...steps.slice(count)];
}

function effectsOf(watch: ExperimentWatch, { edits }: Step<EditFact>): string[] {
  const { baseline } = watch.status();
  return watch
    .edits()
    .filter(({ job }) => edits.some((edit) => edit.job === job))
    .map(({ title, effects }) => {
      const changes = Object.entries(effects).map(
        ([name, effect]) => `${name} ${effectText(effect, metricOf(baseline, name) ?? 0)}`,
      );
      return `Measured effect${edits.length > 1 ? ` of "${title}"` : ""}: ${changes.join(", ")}.`;
    });
}
