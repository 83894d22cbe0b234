import { at } from "../arrays";
import type { Random } from "../random";

/** One value for each objective, from two measurements that were taken one right after the other. */
export interface Pair {
  readonly reference: readonly number[];
  readonly candidate: readonly number[];
}

export type Measure = () => Promise<readonly number[]>;

/** A coin decides which side goes first, so drift and warm caches favour neither. */
export async function measurePair(sides: Readonly<Record<keyof Pair, Measure>>, random: Random): Promise<Pair> {
  if (random.chance(0.5)) return { reference: await sides.reference(), candidate: await sides.candidate() };
  return { candidate: await sides.candidate(), reference: await sides.reference() };
}

export function valuesOf(pairs: readonly Pair[], side: keyof Pair, objective: number): number[] {
  return pairs.map((pair) => at(pair[side], objective));
}

/** Candidate minus reference. */
export function differencesOf(pairs: readonly Pair[], objective: number): number[] {
  return pairs.map(({ reference, candidate }) => at(candidate, objective) - at(reference, objective));
}
