// The ways to take a change apart: into the edits that made it, into bundles of hunks, and into single hunks.
import type { Experiment } from "../../contract";
import { changedFiles, type GitObjects, readCommit, replayStep, writeCommit } from "../../git";
import { at, contrast, type EditFact, type Metrics, metricOf, type Standings } from "../../search";
import { type Part, type SplitChange, splitChange } from "./parts";
import { type Level, MAX_UNKNOWN_UNITS } from "./prune";
import type { Contrast } from "./survey";

/** A level whose units are the places in `units`. */
export interface Division extends Level {
  readonly parts: readonly Part[];
  readonly units: readonly (readonly Part[])[];
}

/** A change of more hunks than this is first taken apart in bundles. */
export const FEW_HUNKS = 16;

/** More hunks than can be surveyed under noise stay in bundles: halving them fails nearly every check. */
export function mostSingleHunks(isNoisy: boolean): number {
  return isNoisy ? MAX_UNKNOWN_UNITS : Infinity;
}

/** Makes the commits that shrinking tries. One tree has one commit, so a later call finds its measurements again. */
export class Variants {
  constructor(
    private readonly objects: GitObjects,
    private readonly experiment: Experiment,
    private readonly root: string,
    private readonly whole: string,
  ) {}

  async treeOf(commit: string): Promise<string> {
    return (await readCommit(this.objects, commit)).tree;
  }

  async messageOf(commit: string): Promise<string> {
    return (await readCommit(this.objects, commit)).message;
  }

  /** A commit on the root. */
  async write(tree: string, message: string): Promise<string> {
    const ends = await Promise.all([this.root, this.whole].map((commit) => readCommit(this.objects, commit)));
    const seconds = Math.max(...ends.map((end) => end.seconds)) + 1;
    return writeCommit(this.objects, { tree, parents: [this.root], seconds, message });
  }

  async commitOf(tree: string | null): Promise<string | null> {
    for (const end of [this.root, this.whole]) if (tree === (await this.treeOf(end))) return end;
    return tree && this.write(tree, "Try a part of a change");
  }

  private async split(commit: string): Promise<SplitChange> {
    return splitChange(this.objects, this.experiment, await this.treeOf(this.root), await this.treeOf(commit));
  }

  /**
   * Takes edits back out of the whole change, the latest first. Unlike building up from the root, that keeps the gene
   * values and whatever else belongs to no edit.
   */
  byEdit(edits: readonly EditFact[], known: readonly Contrast[]): Level {
    return {
      groups: [edits.map(({ job }) => job)],
      known,
      dropped: new Set(),
      commitWithout: async (jobs) => {
        let result: string | null = this.whole;
        for (const { job, base, commit } of edits.toReversed()) {
          if (result === null || !jobs.has(job)) continue;
          const replayed = await replayStep(this.objects, commit, base, result);
          result = "tree" in replayed ? await this.commitOf(replayed.tree) : null;
        }
        return result;
      },
    };
  }

  /** A change in single hunks, or in bundles if it has more hunks than `most`. */
  async divide(commit: string, most: number): Promise<Division> {
    const { parts, bundles, treeWith } = await this.split(commit);
    const units = parts.length > most ? await bundles() : parts.map((part) => [part]);
    const unitOf = new Map(units.flatMap((unit, place) => unit.map((part) => [part, place] as const)));
    const byFile = new Map<string, number[]>();
    for (const [place, unit] of units.entries()) {
      const { path } = at(unit, 0);
      if (!byFile.get(path)?.push(place)) byFile.set(path, [place]);
    }
    return {
      parts,
      units,
      groups: [...byFile.values()],
      known: [],
      dropped: new Set(),
      commitWithout: async (places) =>
        this.commitOf(await treeWith(parts.filter((part) => !places.has(unitOf.get(part) ?? -1)))),
    };
  }

  /** Whether anything is left of an edit in a commit that changes `paths`. */
  async holds(commit: string, paths: readonly string[], edit: EditFact): Promise<boolean> {
    const replayed = await replayStep(this.objects, edit.commit, edit.base, commit);
    if ("tree" in replayed) return replayed.tree !== (await this.treeOf(commit));
    const undone = await changedFiles(this.objects.cwd, commit, replayed.marked);
    const touched = [...replayed.conflicts, ...undone.flatMap(({ before, after }) => [before, after])];
    return paths.some((path) => touched.includes(path));
  }
}

/** The search's measurements of commits that differ in their edits alone. Without noise, a parent serves as reference. */
export function contrastsOf(standings: Standings): Contrast[] {
  const valuesIn = (metrics: Metrics): number[] =>
    standings.settings.objectives.map(({ name }) => metricOf(metrics, name) ?? Number.NaN);
  return standings.measurements.flatMap(({ commit, metrics, reference }) => {
    const fact = standings.factOf(commit);
    const other = standings.of(reference?.commit ?? (standings.isNoisy ? "" : (fact.parent ?? "")));
    const before = reference?.metrics ?? other?.measured?.metrics;
    if (!before || other?.fact.tuning !== fact.tuning) return [];
    const { plus, minus } = contrast(fact.edits, other.fact.edits);
    const pair = { reference: valuesIn(metrics), candidate: valuesIn(before) };
    const isUsable = plus.length + minus.length > 0 && [...pair.reference, ...pair.candidate].every(Number.isFinite);
    return isUsable ? [{ plus, minus, pair }] : [];
  });
}
