import { at, clamp, sum } from "../arrays";
import { featuresOf } from "../genes/encode";
import { fromLeaves, type Leaf, type LeafGene, leafGenes, toLeaves } from "../genes/leaves";
import { fromUnit, toUnit } from "../genes/numbers";
import { mutateValue, randomValue } from "../genes/operators";
import type { GeneSpace, Genome, NumberGene } from "../genes/types";
import type { Random } from "../random";

const MAX_CACHED_POINTS = 4096;

/** Leaves and their features. A leaf is null while it is a float that has moved and has not yet been rounded. */
export interface Point {
  readonly leaves: (Leaf | null)[];
  readonly features: Float64Array;
}

/** Makes points, and new points from old. It rewrites only the features that change: a proposal makes hundreds. */
export class PointSpace {
  readonly featureCount: number;
  readonly hasChoices: boolean;
  private readonly genes: readonly LeafGene[];
  private readonly cache = new Map<Genome, Point>();
  /** Where each leaf's features start, and last where they all end. */
  private readonly starts: number[] = [0];

  constructor(private readonly space: GeneSpace) {
    this.genes = leafGenes(space);
    for (const gene of this.genes) this.starts.push(at(this.starts, this.starts.length - 1) + featuresOf(gene).length);
    this.hasChoices = this.genes.some(({ type }) => type === "choice");
    this.featureCount = at(this.starts, this.genes.length);
  }

  pointOf(genome: Genome): Point {
    const cached = this.cache.get(genome);
    if (cached) return cached;
    const point: Point = { leaves: [], features: new Float64Array(this.featureCount) };
    for (const [index, leaf] of toLeaves(this.space, genome).entries()) this.set(point, index, leaf);
    if (this.cache.size === MAX_CACHED_POINTS) this.cache.clear();
    this.cache.set(genome, point);
    return point;
  }

  genomeOf({ leaves, features }: Point, base: Genome): Genome {
    const rounded = this.genes.map((gene, index) => {
      return leaves[index] ?? fromUnit(gene as NumberGene, at(features, at(this.starts, index)));
    });
    return fromLeaves(this.space, rounded, base);
  }

  /** Changes up to `count` leaves. Numbers move by about `stride` of their range. */
  mutated(from: Point, count: number, stride: number, random: Random): Point {
    const point = copyOf(from);
    for (let change = 0; change < count; change++) {
      const index = Math.floor(random.float() * this.genes.length);
      const gene = at(this.genes, index);
      const before = point.leaves[index] ?? null;
      if (gene.type === "int" || gene.type === "float") this.move(point, index, stride * random.normal());
      if (before !== null && point.leaves[index] === before) {
        this.set(point, index, mutateValue(gene, before, random) as Leaf);
      }
    }
    return point;
  }

  /** Draws `count` leaves anew from their whole ranges. */
  redrawn(from: Point, count: number, random: Random): Point {
    const point = copyOf(from);
    for (let change = 0; change < count; change++) {
      const index = Math.floor(random.float() * this.genes.length);
      this.set(point, index, randomValue(at(this.genes, index), random) as Leaf);
    }
    return point;
  }

  /**
   * Draws a choice, the likelier the more it matters, and one of its values. Gives what sets that value in a point, or
   * null when no gene is a choice.
   */
  drawPin(importance: Float64Array, random: Random): ((point: Point) => Point) | null {
    const weights = this.genes.map(({ type }, index) =>
      type === "choice" ? Math.max(0, ...importance.subarray(this.starts[index], this.starts[index + 1])) : 0,
    );
    let rest = random.float() * sum(weights);
    for (const [index, weight] of weights.entries()) {
      rest -= weight;
      if (rest >= 0) continue;
      const value = randomValue(at(this.genes, index), random) as Leaf;
      return (from) => this.withLeaf(from, index, value);
    }
    return null;
  }

  /** Brings each number to within `reach` of the centre's. */
  within(from: Point, centre: Point, reach: number): Point {
    if (reach >= 1) return from;
    const point = copyOf(from);
    for (let index = 0; index < this.genes.length; index++) {
      const feature = at(this.starts, index);
      const gap = at(from.features, feature) - at(centre.features, feature);
      this.move(point, index, clamp(gap, -reach, reach) - gap);
    }
    return point;
  }

  withLeaf(from: Point, index: number, leaf: Leaf): Point {
    const point = copyOf(from);
    this.set(point, index, leaf);
    return point;
  }

  /** Takes each leaf from one parent or the other. */
  crossed(a: Point, b: Point, random: Random): Point {
    const point = copyOf(a);
    b.leaves.forEach((leaf, index) => {
      if (random.chance(0.5)) return;
      point.leaves[index] = leaf;
      for (let feature = at(this.starts, index); feature < at(this.starts, index + 1); feature++) {
        point.features[feature] = b.features[feature] as number;
      }
    });
    return point;
  }

  /** Moves each number by `length` times its feature's entry in `direction`. */
  shifted(from: Point, direction: Float64Array, length: number): Point {
    const point = copyOf(from);
    for (let index = 0; index < this.genes.length; index++) {
      this.move(point, index, length * (direction[this.starts[index] as number] as number));
    }
    return point;
  }

  /** Keeps of a direction only what `shifted` can follow from the point, scaled so that its longest part is 1. */
  openDirection({ features }: Point, direction: Float64Array): Float64Array {
    const open = new Float64Array(direction.length);
    let longest = Number.MIN_VALUE;
    this.genes.forEach(({ type }, index) => {
      const feature = at(this.starts, index);
      const part = direction[feature] as number;
      if ((type !== "int" && type !== "float") || features[feature] === Number(part > 0)) return;
      open[feature] = part;
      longest = Math.max(longest, Math.abs(part));
    });
    return open.map((part) => part / longest);
  }

  private move(point: Point, index: number, distance: number): void {
    const gene = this.genes[index] as LeafGene;
    if ((gene.type !== "int" && gene.type !== "float") || distance === 0 || gene.min === gene.max) return;
    const feature = this.starts[index] as number;
    const unit = clamp((point.features[feature] as number) + distance, 0, 1);
    const leaf = gene.type === "float" && gene.step === undefined ? null : fromUnit(gene, unit);
    point.leaves[index] = leaf;
    point.features[feature] = leaf === null ? unit : toUnit(gene, leaf);
  }

  private set(point: Point, index: number, leaf: Leaf): void {
    point.leaves[index] = leaf;
    point.features.set(
      featuresOf(at(this.genes, index)).map((feature) => feature.of(leaf)),
      at(this.starts, index),
    );
  }
}

function copyOf({ leaves, features }: Point): Point {
  return { leaves: leaves.slice(), features: features.slice() };
}
