// Scores a run on a tuning problem, and holds the hill climber, which is both a peer and the way to the best known front.
import { hypervolume } from "../../../src/search/hypervolume";
import { Random } from "../../../src/search/random";
import { measure, type Values } from "../search-problems";
import type { TuningProblem } from "./problems";

/** Volumes are measured from this multiple of the root's objectives. */
const REFERENCE = 1.2;
const LONG_SEARCH = { restarts: 40, evaluations: 2500 };

export function referenceOf(problem: TuningProblem): number[] {
  return (problem.objectives(problem.root) as number[]).map((value) => value * REFERENCE);
}

/** Gives the share of the attainable gain over the root, without noise, that some evaluated points reach. */
export function gainScorer(problem: TuningProblem): (evaluated: readonly Values[]) => number {
  const negated = (vector: number[]) => vector.map((value) => -value);
  const volumeOf = (evaluated: readonly Values[]): number => {
    const points = evaluated.map(problem.objectives).filter((point) => point !== null);
    return hypervolume(points.map(negated), negated(referenceOf(problem)));
  };
  const atRoot = volumeOf([problem.root]);
  const attainable = volumeOf(bestKnown(problem)) - atRoot;
  return (evaluated) => (volumeOf(evaluated) - atRoot) / attainable;
}

/** The fronts of many long climbs without noise, each from the root with some genes drawn anew. */
function bestKnown(problem: TuningProblem): Values[] {
  const random = new Random(0, "best known");
  return Array.from({ length: LONG_SEARCH.restarts }, (_, restart) => {
    const root = { ...problem.root };
    for (const name of Object.keys(root)) {
      if (random.chance(restart / LONG_SEARCH.restarts))
        root[name] = moved(problem.genes[name], root[name], 0.4, random);
    }
    return climb({ ...problem, root, noise: 0 }, restart, LONG_SEARCH.evaluations).front;
  }).flat();
}

/** Changes one gene of a best point (sometimes more), and keeps the result unless a kept point is better in every way. */
export function climb(problem: TuningProblem, seed: number, evaluations: number) {
  const random = new Random(seed, "climb");
  const noise = new Random(seed, "noise");
  const evaluated: Values[] = [];
  const tried = new Set<string>();
  let front: { values: Values; scores: number[] }[] = [];
  const covers = (a: number[], b: number[]) => a.every((value, axis) => value <= b[axis]);
  for (let values = problem.root; evaluated.length < evaluations; ) {
    evaluated.push(values);
    tried.add(String(Object.values(values)));
    const scores = measure(problem, values, noise).objectives;
    if (scores && !front.some((kept) => covers(kept.scores, scores) && !covers(scores, kept.scores))) {
      front = [...front.filter((kept) => !covers(scores, kept.scores)), { values, scores }];
    }
    values = { ...(front.length > 0 ? random.pick(front).values : values) };
    do {
      const name = random.pick(Object.keys(values).filter((gene) => isActive(problem, gene, values)));
      values[name] = moved(problem.genes[name], values[name], random.pick([0.05, 0.2]), random);
    } while (tried.has(String(Object.values(values))) || random.chance(0.3));
  }
  return { evaluated, front: front.map(({ values }) => values) };
}

function isActive({ conditions }: TuningProblem, name: string, values: Values): boolean {
  const [choice, value] = conditions?.[name] ?? [];
  return choice === undefined || values[choice] === value;
}

function moved(gene: TuningProblem["genes"][string], value: Values[string], deviation: number, random: Random) {
  if (gene.type === "bool") return !value;
  if (gene.type === "choice") return random.pick(gene.values.filter((other) => other !== value));
  const step = deviation * random.normal();
  const next = gene.log ? value * (gene.max / gene.min) ** step : value + step * (gene.max - gene.min);
  return Math.min(gene.max, Math.max(gene.min, gene.type === "int" ? Math.round(next) : next));
}
