import type { KeptPart, Shrunk } from "../../contract";
import { unlessGeneFault, withGenomeReader } from "../../gene-files";
import { keepSingle, subjectOf } from "../../git";
import { countOf } from "../../present";
import { at, type CandidateFact, type EditFact } from "../../search";
import type { ReadExperiment } from "../comparable";
import type { Notebook } from "../notebook";
import { contributionOf, resultValues } from "./findings";
import type { Judge } from "./judge";
import { mostSingleHunks, type Variants } from "./levels";
import { shrunkMessage } from "./message";

/** Finding a part's contribution builds a tree, and a user who has pressed Ctrl-C should not wait for hundreds. */
const MAX_PARTS_EXPLAINED = 100;

/** How far shrinking got. */
export interface Outcome {
  readonly judge: Judge;
  readonly hunksBefore: number;
  /** The original's edits, and the jobs of those that were taken out whole. */
  readonly edits: readonly EditFact[];
  readonly droppedEdits: ReadonlySet<number>;
  readonly ending: "minimal" | "budget" | "stopped";
}

/** Commits the smallest change that was found, keeps it in git, and stores it as a candidate. */
export async function storeResult(
  { experiment, state }: ReadExperiment,
  variants: Variants,
  notebook: Notebook,
  { judge, hunksBefore, edits, droppedEdits, ending }: Outcome,
): Promise<Shrunk> {
  const { root, whole: original, smallest } = judge;
  const most = mostSingleHunks(judge.trials.setting.isNoisy);
  const { parts: kept, units, commitWithout } = await variants.divide(smallest, most);
  const parts: KeptPart[] = [];
  for (const [place, unit] of units.entries()) {
    const { path, description } = at(unit, 0);
    const others = unit.length > 1 ? `, with ${countOf(unit.length - 1, "related hunk")}` : "";
    const isExplained = ending === "minimal" || units.length <= MAX_PARTS_EXPLAINED;
    const found = isExplained
      ? contributionOf(judge, await commitWithout(new Set([place])))
      : { contribution: null, uncertainty: null, failureWithout: null };
    parts.push({ path, description: description + others, ...found });
  }
  const paths = [...new Set(kept.map(({ path }) => path))];
  const keptEdits: number[] = [];
  for (const edit of edits) {
    if (!droppedEdits.has(edit.job) && (await variants.holds(smallest, paths, edit))) keptEdits.push(edit.job);
  }

  const titles = edits.filter(({ job }) => keptEdits.includes(job)).map(({ title }) => title);
  const message = shrunkMessage({ commit: original, message: await variants.messageOf(original) }, kept, titles);
  const tree = await variants.treeOf(smallest);
  const commit = await variants.write(tree, message);
  const whole = state.facts.candidates.find((fact) => fact.commit === original);
  const candidate: CandidateFact = {
    commit,
    tree,
    origin: "shrink",
    job: null,
    parent: original,
    subject: subjectOf(message),
    files: paths,
    genome: (await unlessGeneFault(withGenomeReader(experiment, (read) => read(commit)))) ?? [],
    change: null,
    edits: keptEdits,
    tuning: whole?.tuning ?? null,
    probes: whole?.probes,
  };
  const values = resultValues(judge);
  const estimate = { metrics: values.objectives, nonFinite: [], directions: {}, units: {}, summary: null };
  const intervals = values.intervals && { intervals: values.intervals };
  notebook.note(commit, { ...estimate, ...intervals }, { commit: root, metrics: values.baseline });
  await keepSingle(experiment, commit);
  await notebook.save({ candidates: [candidate] });
  return {
    commit,
    original,
    hunksBefore,
    hunksAfter: kept.length,
    evaluations: judge.trials.evaluations,
    isMinimal: ending === "minimal",
    isStopped: ending === "stopped",
    ...values,
    edits: edits.map(({ job, title }) => ({ job, title, isKept: keptEdits.includes(job) })),
    parts,
  };
}
