// A Gaussian process over configurations, which says what an untried one may do. It differs from the search's
// surrogate in that each point has its own noise and age, and in expecting each gene to have an effect of its own.
import { at, dot, factorise, type MeanEstimate, mean, rowStart, solveLower, sum } from "../../search";
import { difference, type Position } from "../difference";

/** The share of a number's range over which its effect stays alike. */
const LENGTH = 0.6;
/** The values that are tried for each setting of the kernel. The first is where the fit starts. */
const CHOICES: Readonly<Record<keyof Kernel, readonly number[]>> = {
  size: [1, 0.25, 4, 16],
  joint: [0.1, 0.02, 0.4, 0.9],
  carry: [0.5, 0, 0.9],
  roughness: [0.001, 0.01, 0.1],
};
/** The log likelihood that another value must gain, so that a handful of points leaves the first in place. */
const MIN_GAIN = 1;
/** After this many records without it, a configuration is about as unknown as if it had never run. */
const IDLE_RECORDS = 100_000;

export interface Place {
  readonly positions: readonly Position[];
  /** How many changes of the service lie between it and now. */
  readonly age: number;
}

export interface Sighting extends Place, MeanEstimate {
  readonly idle: number;
}

interface Kernel {
  /** The variance among configurations, as a multiple of the first guess. */
  readonly size: number;
  /** The share of it that comes from genes acting together. */
  readonly joint: number;
  /** How much of the genes' effects outlasts a change. */
  readonly carry: number;
  /** The share that no neighbour tells. */
  readonly roughness: number;
}

/** How alike two places are: on average over the genes, and in all of them at once. */
interface Likeness {
  readonly each: number;
  readonly all: number;
  readonly changes: number;
}

export class Response {
  private readonly places: Place[];
  private readonly level: number;
  private readonly guess: number;
  private readonly kernel: Kernel;
  private readonly factor: Float64Array;
  /** The targets, solved through the factor. A planned place has 0: it leaves the means as they are. */
  private readonly weights: Float64Array;
  private readonly scratch: Float64Array;

  /** `room` is how many places may be planned. */
  constructor(sightings: readonly Sighting[], room: number) {
    const count = sightings.length;
    const youngest = Math.min(...sightings.map(({ age }) => age));
    this.places = [...sightings];
    this.level = mean(sightings.filter(({ age }) => age === youngest).map((one) => one.mean));
    const spread = mean(sightings.map((one) => (one.mean - this.level) ** 2));
    // With one configuration there is no spread yet, and its level is the only hint at the scale.
    this.guess = spread + ((0.3 * this.level) ** 2 + mean(sightings.map(({ error }) => error ** 2))) / count || 1;
    this.factor = new Float64Array(rowStart(count + room));
    this.weights = new Float64Array(count + room);
    this.scratch = new Float64Array(count + room);

    const pairs = sightings.flatMap((a, row) => sightings.slice(0, row + 1).map((b) => likenessOf(a, b)));
    let kernel: Kernel = {
      size: 1,
      joint: at(CHOICES.joint, 0),
      carry: at(CHOICES.carry, 0),
      roughness: at(CHOICES.roughness, 0),
    };
    let best = this.fit(kernel, sightings, pairs);
    for (const setting of ["size", "carry", "joint", "roughness", "size"] as const) {
      for (const value of CHOICES[setting].filter((other) => other !== kernel[setting])) {
        const likelihood = this.fit({ ...kernel, [setting]: value }, sightings, pairs);
        if (likelihood > best + MIN_GAIN) [kernel, best] = [{ ...kernel, [setting]: value }, likelihood];
      }
    }
    this.kernel = kernel;
    this.fit(kernel, sightings, pairs);
  }

  /** The standard deviation among configurations. */
  get scale(): number {
    return Math.sqrt(this.guess * this.kernel.size);
  }

  predict(positions: readonly Position[]): MeanEstimate {
    const { places, scratch, kernel } = this;
    const place = { positions, age: 0 };
    for (const [row, other] of places.entries()) scratch[row] = this.covariance(kernel, likenessOf(place, other));
    solveLower(this.factor, scratch, places.length);
    const variance = this.covariance(kernel, likenessOf(place, place)) - dot(scratch, 0, scratch, places.length);
    return { mean: this.level + dot(scratch, 0, this.weights, places.length), error: Math.sqrt(Math.max(0, variance)) };
  }

  /** Takes it that a place will be measured with this standard error, so that the next choice goes elsewhere. */
  plan(positions: readonly Position[], error: number): void {
    const row = this.places.length;
    const doubt = this.predict(positions).error;
    this.scratch[row] = Math.sqrt(doubt ** 2 + error ** 2 + this.scale ** 2 * this.kernel.roughness);
    this.factor.set(this.scratch.subarray(0, row + 1), rowStart(row));
    this.places.push({ positions, age: 0 });
  }

  /** Gives the log likelihood. */
  private fit(kernel: Kernel, sightings: readonly Sighting[], pairs: readonly Likeness[]): number {
    const { factor, weights } = this;
    const variance = this.guess * kernel.size;
    for (const [index, pair] of pairs.entries()) factor[index] = this.covariance(kernel, pair);
    for (const [row, { mean, error, idle }] of sightings.entries()) {
      const diagonal = rowStart(row + 1) - 1;
      factor[diagonal] = at(factor, diagonal) + error ** 2 + variance * (kernel.roughness + (idle / IDLE_RECORDS) ** 2);
      weights[row] = mean - this.level;
    }
    factorise(factor, sightings.length, variance * kernel.roughness);
    solveLower(factor, weights, sightings.length);
    return -sum(sightings.map((_, row) => at(weights, row) ** 2 / 2 + Math.log(at(factor, rowStart(row + 1) - 1))));
  }

  /** Each period also has a level of its own. */
  private covariance({ size, joint, carry }: Kernel, { each, all, changes }: Likeness): number {
    const shared = (1 - joint) * each + joint * all;
    return this.guess * size * (changes === 0 ? shared + 1 : shared * carry ** changes);
  }
}

function likenessOf(a: Place, b: Place): Likeness {
  const count = a.positions.length;
  const pull = Math.min(1, 3 / count);
  let [each, all] = [0, 1];
  for (let index = 0; index < count; index++) {
    const own = at(a.positions, index);
    const other = at(b.positions, index);
    const gap = own === other ? 0 : difference(own, other);
    // For numbers this is the Matérn 3/2 kernel.
    const reach = (Math.sqrt(3) * gap) / LENGTH;
    const alike =
      gap > 0 && typeof own === "number" && typeof other === "number" ? (1 + reach) * Math.exp(-reach) : 1 - gap;
    each += alike / count;
    all *= 1 - pull * (1 - alike);
  }
  return { each, all, changes: Math.abs(a.age - b.age) };
}
