import { at, median, thinned } from "../arrays";
import type { Genome } from "../genes/types";
import { nonDominated, type Scores } from "../pareto";
import { expected, type Model } from "./models";
import type { Code, Observation } from "./observations";
import type { PointSpace } from "./points";

/** With noise above this share of an objective's unit, the model's prediction is trusted over a single measurement. */
const NOISE_THRESHOLD = 0.02;
const MAX_SMOOTHED_ELITES = 64;
/** This many evaluations that share the best score, to within this share of the unit, mark a ceiling. */
const CEILING = { ties: 3, tolerance: 1e-6 };

export interface Member {
  readonly genome: Genome;
  /** Less the gain of the base's code, as the models predict them. */
  readonly scores: Scores;
  /** It was measured on the base's code, so a prediction can replace its measured scores. */
  readonly sharesCode: boolean;
}

export interface TargetInputs {
  readonly space: PointSpace;
  readonly objectives: readonly Model[];
  readonly front: readonly Member[];
  /** The evaluations near the base, of any island. */
  readonly known: readonly Observation[];
  readonly code: Code;
  readonly noisy: boolean;
}

/** What a proposal has to beat, and the scale on which it is compared. */
export interface Targets {
  /** The points to beat. */
  readonly members: readonly Member[];
  /** For each objective, the difference that counts as 1. */
  readonly units: readonly number[];
  /** For each objective, a score that seems impossible to pass, such as no errors at all; else Infinity. */
  readonly ceilings: readonly number[];
}

export function targetsOf({ space, objectives, front, known, code, noisy }: TargetInputs): Targets {
  const valid = known.flatMap(({ genome, outputs, code: its }): Member[] => {
    if (its !== code || !outputs?.slice(objectives.length).every((room) => room >= 0)) return [];
    return [{ genome, scores: outputs.slice(0, objectives.length), sharesCode: true }];
  });
  const measured = [...front, ...leaders(valid)];
  const columns = objectives.map((_, axis) => ({ reached: column(measured, axis), evaluated: column(valid, axis) }));
  const units = columns.map(({ reached, evaluated }) => unitOf(reached, evaluated));
  const ceilings = columns.map(({ reached, evaluated }, axis) => {
    const best = Math.max(...reached);
    const ties = (scores: number[]): number =>
      scores.filter((score) => best - score <= CEILING.tolerance * at(units, axis)).length;
    return objectives.length > 1 && Math.max(ties(reached) - 1, ties(evaluated)) >= CEILING.ties ? best : Infinity;
  });

  const showsNoise = ({ process, warp }: Model, axis: number): boolean =>
    process.noise * warp.width > NOISE_THRESHOLD * at(units, axis);
  if (!noisy && !objectives.some(showsNoise)) return { members: measured, units, ceilings };
  const smoothed = [...thinned(front, MAX_SMOOTHED_ELITES), ...valid].map((member) => {
    const { features } = space.pointOf(member.genome);
    return member.sharesCode ? { ...member, scores: objectives.map((model) => expected(model, features)) } : member;
  });
  return { members: leaders(smoothed), units, ceilings };
}

function leaders(members: readonly Member[]): Member[] {
  return nonDominated(members, ({ scores }) => scores, 0);
}

function column(members: readonly Member[], axis: number): number[] {
  return members.map(({ scores }) => at(scores, axis));
}

/** The front's extent. While the front is small, the spread of the better half of the evaluations stands in. */
function unitOf(reached: readonly number[], evaluated: readonly number[]): number {
  if (reached.length === 0) return 1;
  const best = Math.max(...reached);
  const all = [best, ...evaluated];
  return best - Math.min(...reached, median(all)) || best - Math.min(...all) || Math.abs(best) || 1;
}
