import { at } from "../arrays";

/** One value for each objective, from two measurements that were taken one right after the other. */
export interface Pair {
  readonly reference: readonly number[];
  readonly candidate: readonly number[];
}

export function valuesOf(pairs: readonly Pair[], side: keyof Pair, objective: number): number[] {
  return pairs.map((pair) => at(pair[side], objective));
}
