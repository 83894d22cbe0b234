// Makes synthetic records from a description, so that a template runs before it has real ones.
import { at, clamp, type Genome, type Leaf, mean, mutateValue, Random, randomValue } from "../search";
import { difference, positionOf } from "./difference";
import { type GeneColumn, type Layout, leavesOf } from "./layout";

/** The share of the records that lie around the root; the others lie anywhere from the optimum to pure chance. */
const ROOT_SHARE = 0.1;

/** A metric that goes from `best` at the optimum to `worst` where every gene is as different as can be. */
interface SampleMetric {
  readonly best: number;
  readonly worst: number;
  /** The standard deviation of one record, as a share of the way from best to worst. */
  readonly noise: number;
}

export interface Sample {
  readonly seed: number;
  readonly records: number;
  readonly optimum: Genome;
  readonly metrics: Readonly<Record<string, SampleMetric>>;
}

/** CSV, with a first column that marks each row as synthetic. */
export function sampleRecords({ genes }: Layout, root: Genome, sample: Sample): string {
  const random = new Random(sample.seed, "sample");
  const [start, optimum] = [leavesOf(genes, root), leavesOf(genes, sample.optimum)];
  const rows = Array.from({ length: sample.records }, () => {
    const isEarly = random.chance(ROOT_SHARE);
    const leaves = wander(genes, isEarly ? start : optimum, isEarly ? 0.3 : 0.3 + 0.7 * random.float(), random);
    const distance = mean(
      genes.map(({ gene }, index) =>
        difference(positionOf(gene, at(leaves, index)), positionOf(gene, at(optimum, index))),
      ),
    );
    const metrics = Object.values(sample.metrics).map(({ best, worst, noise }) => {
      const value = best + (worst - best) * (distance + noise * random.normal());
      return Number(clamp(value, 0, Math.max(best, worst) <= 1 ? 1 : Infinity).toPrecision(4));
    });
    return ["synthetic", ...leaves.map((leaf) => (Array.isArray(leaf) ? leaf.join("|") : leaf)), ...metrics];
  });
  const header = ["source", ...genes.map(({ name }) => name), ...Object.keys(sample.metrics)];
  return [header, ...rows].map((row) => `${row.join(",")}\n`).join("");
}

function wander(genes: readonly GeneColumn[], from: readonly Leaf[], rate: number, random: Random): Leaf[] {
  return genes.map(({ gene }, index) => {
    if (!random.chance(rate)) return at(from, index);
    return (random.chance(0.3) ? mutateValue(gene, at(from, index), random) : randomValue(gene, random)) as Leaf;
  });
}
