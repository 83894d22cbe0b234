// The values of LORELEY_INPUT_SEED. All are above 0 and fit a signed 32-bit integer, which suits any generator.

import { deriveSeed } from "./random";

const RANGE = 2 ** 30 - 1;

/** Without labels, the one with which the search measures every candidate. */
export function searchInputSeed(seed: number, ...labels: (string | number)[]): number {
  return 1 + (deriveSeed(seed, "input", ...labels) % RANGE);
}

/** From a range that the search never uses. */
export function freshInputSeed(seed: number, ...labels: (string | number)[]): number {
  return RANGE + searchInputSeed(seed, "fresh", ...labels);
}
