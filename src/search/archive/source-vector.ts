import { encodeGenome } from "../genes/encode";
import type { GeneSpace } from "../genes/types";
import type { Candidate } from "../trial";

/**
 * What the PCA sees of a candidate: its normalised genes, then its change from the root, `length` numbers in all. No
 * change is zeros, and a length with no room for a change leaves it out. Null when the candidate does not fit.
 */
export function sourceVector(space: GeneSpace, { genome, change }: Candidate, length: number): number[] | null {
  if (genome.length !== space.length) return null;
  const genes = encodeGenome(space, genome);
  const room = length - genes.length;
  if (room <= 0) return room === 0 ? genes : null;
  if (change === null) return genes.concat(new Array<number>(room).fill(0));
  return change.length === room && change.every(Number.isFinite) ? genes.concat(change) : null;
}

/** The length that most of the candidates' changes have; 0 when none has a change. */
export function usualChangeLength(candidates: readonly Candidate[]): number {
  const counts = new Map<number, number>();
  for (const { change } of candidates) if (change) counts.set(change.length, (counts.get(change.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
