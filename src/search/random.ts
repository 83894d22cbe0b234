import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { at } from "./arrays";
import { hashText } from "./hash";

/** A seed for one purpose, such as one job: it depends on its arguments and on nothing else. Never negative. */
export function deriveSeed(seed: number, ...purpose: readonly (string | number)[]): number {
  return hashText(JSON.stringify([seed, ...purpose])) >>> 1;
}

export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plusFromState>;

  constructor(seed: number, ...purpose: readonly (string | number)[]) {
    // Hashing fills all 128 bits of state, so that neighbouring seeds do not start with similar draws.
    const key = JSON.stringify([seed, ...purpose]);
    this.generator = xoroshiro128plusFromState([0, 1, 2, 3].map((word) => hashText(key, word) | 0));
  }

  /** Uniform in [0, 1). */
  float(): number {
    return uniformFloat64(this.generator);
  }

  /** Uniform among the integers from `min` to `max`, both included. */
  int(min: number, max: number): number {
    return uniformInt(this.generator, min, max);
  }

  chance(probability: number): boolean {
    return this.float() < probability;
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.float())) * Math.cos(2 * Math.PI * this.float());
  }

  pick<T>(items: readonly T[]): T {
    return at(items, this.int(0, items.length - 1));
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.int(0, last);
      [result[last], result[other]] = [at(result, other), at(result, last)];
    }
    return result;
  }
}
