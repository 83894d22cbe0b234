import { hypervolume } from "../../../src/search/hypervolume";
import type { Random } from "../../../src/search/random";

const SITES = 24;
const FAILING_CALLS = 0.15;

/** What each code site adds to each objective. A site that is as in the root is null. */
export type Program = readonly (readonly number[] | null)[];

export const ROOT: Program = Array.from({ length: SITES }, () => null);

/** A synthetic repository, and what a simulated agent does to it. */
export interface Landscape {
  readonly name: string;
  readonly objectives: number;
  /** The site that an edit changes, and by how much. */
  step(program: Program, random: Random): { site: number; by: number[] };
  /** What a run has gained, from the scores of all its valid candidates and the root. */
  gain(scores: readonly (readonly number[])[]): number;
}

const anySite = (random: Random) => random.int(0, SITES - 1);
const usualStep = (random: Random) => random.normal() - 0.3;
const best = (scores: readonly (readonly number[])[]) => Math.max(...scores.map(([first]) => first));

export const LANDSCAPES: readonly Landscape[] = [
  {
    name: "Gains add up",
    objectives: 1,
    step: (_, random) => ({ site: anySite(random), by: [usualStep(random)] }),
    gain: best,
  },
  {
    // The first edit of one of four sites is a restructuring that loses. Half of the edits after it build on it.
    name: "Best gains behind a loss",
    objectives: 1,
    step(program, random) {
      const restructured = [0, 1, 2, 3].filter((site) => program[site]);
      if (restructured.length > 0 && random.chance(0.5)) {
        return { site: random.pick(restructured), by: [random.normal() + 2] };
      }
      const site = anySite(random);
      return { site, by: [site < 4 && !program[site] ? -0.5 : usualStep(random)] };
    },
    gain: best,
  },
  {
    // An edit's two effects have a correlation of -0.6.
    name: "Two conflicting objectives",
    objectives: 2,
    step(_, random) {
      const first = random.normal();
      return { site: anySite(random), by: [first - 0.3, -0.6 * first + 0.8 * random.normal() - 0.3] };
    },
    gain: (scores) => hypervolume(scores, [-5, -5]) - 25,
  },
];

export function scoresOf(landscape: Landscape, program: Program): number[] {
  return Array.from({ length: landscape.objectives }, (_, objective) =>
    program.reduce((total, site) => total + (site?.[objective] ?? 0), 0),
  );
}

/** One call of the agent; null when it fails. */
export function edit(landscape: Landscape, program: Program, random: Random): Program | null {
  if (random.chance(FAILING_CALLS)) return null;
  const { site, by } = landscape.step(program, random);
  return program.with(
    site,
    by.map((change, objective) => change + (program[site]?.[objective] ?? 0)),
  );
}

/** A three-way merge of the step from `from` to `to`; null when the target has that site otherwise than `from`. */
export function graft(target: Program, from: Program, to: Program): Program | null {
  const site = to.findIndex((value, index) => value !== from[index]);
  return target[site] === from[site] ? target.with(site, to[site]) : null;
}

/** The difference from the root as git would print it, with each site in a file of its own. */
export function diffOf(program: Program): string {
  return program
    .map((value, site) =>
      value ? `diff --git a/src/site${site}.js b/src/site${site}.js\n@@\n+site${site}(${value})\n` : "",
    )
    .join("");
}
