import { createHash } from "node:crypto";
import type { ArmView } from "../contract";
import {
  byScores,
  type Candidate,
  type GeneSpace,
  type Genome,
  genomeKey,
  ROOT_ORDINAL,
  type Standings,
} from "../search";
import type { Offer } from "../store";
import { genesByFile } from "../views";

const ARM_ID_LENGTH = 12;

export function toOffer(space: GeneSpace, { commit, genome }: { commit: string; genome: Genome }): Offer {
  // The genes are part of the name, since a rebuild may read other genes from the same commit.
  const id = createHash("sha256").update(commit).update(genomeKey(genome)).digest("hex").slice(0, ARM_ID_LENGTH);
  return { id, commit, genes: genesByFile(space, genome) ?? {} };
}

/**
 * The pool after an evolution. Half of its places go to the elites; the rest stay with the arms that have best proved
 * themselves, at first the root. An arm that breaks a constraint or was refuted leaves. Asking again gives the same pool.
 */
export function nextPool(standings: Standings, arms: readonly ArmView[], size: number): Offer[] {
  const { settings: search } = standings;
  const commits = [...standings.all()].map(({ fact }) => fact.commit);
  const valid = commits.flatMap((commit) => standings.candidate(commit) ?? []);
  const root = valid.filter(({ ordinal }) => ordinal === ROOT_ORDINAL);
  const front = standings.front().map(({ commit }) => commit);
  const served = new Set(arms.map(({ commit }) => commit));
  const elites = rankElites(valid, new Set(front), served)
    .slice(0, Math.ceil(size / 2))
    .map((candidate) => toOffer(search.genes, candidate));

  const barred = new Set(
    commits.filter(
      (commit) => standings.of(commit)?.rejection?.reason === "constraint" || standings.refutationOf(commit),
    ),
  );
  const incumbents =
    arms.length === 0
      ? root.map((candidate) => toOffer(search.genes, candidate))
      : arms.toSorted((a, b) => provenRate(b) - provenRate(a));
  const staying = incumbents.filter(
    ({ id, commit }) => !barred.has(commit) && !elites.some((elite) => elite.id === id),
  );
  return [...elites, ...staying].slice(0, size);
}

/** The front first. Equal scores mostly rest on the same records, so all but one of each come last. */
function rankElites(all: readonly Candidate[], front: ReadonlySet<string>, served: ReadonlySet<string>): Candidate[] {
  const groups = new Map<string, Candidate[]>();
  for (const candidate of all.toSorted(byScores)) {
    const group = groups.get(candidate.scores.join()) ?? [];
    groups.set(candidate.scores.join(), group);
    group.push(candidate);
  }
  const isOnFront = (group: readonly Candidate[]): number => Number(group.some(({ commit }) => front.has(commit)));
  const isServed = ({ commit }: Candidate): number => Number(served.has(commit));
  const ranked = [...groups.values()]
    .map((group) => group.sort((a, b) => isServed(b) - isServed(a)))
    .sort((a, b) => isOnFront(b) - isOnFront(a));
  return [...ranked.flatMap((group) => group.slice(0, 1)), ...ranked.flatMap((group) => group.slice(1))];
}

/** A little below the success rate, the more so the fewer the outcomes; 0 for an arm that has none. */
function provenRate({ successes, failures }: ArmView): number {
  return successes / (successes + failures + 2);
}
