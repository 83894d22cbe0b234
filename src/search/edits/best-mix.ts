// A comparison of two combinations tells of every edit by which they differ. So the mix that settles most differs
// from its reference in many edits that are still in doubt, and in ways that earlier comparisons did not.

import { at, highest, median, sum } from "../arrays";
import type { Random } from "../random";
import type { CandidateFact } from "../standings/facts";
import type { WeightedAim } from "../standings/model";
import type { Combinations } from "./combinations";

/**
 * Other mixes will follow, so a mix is rated as if only this share of today's doubt were left. Rated alone, a mix
 * that changes many edits at once would seem to confuse them.
 */
const DOUBT_LEFT_LATER = 0.2;
const REFERENCES_TRIED = 12;
/** A mix is not worth a job when less than this share of a measurement's noise is at stake in all edits together. */
const LEAST_STAKE = 0.05;
/** The chance that an edit's only measurement was a stall, and says nothing. */
const WILD_CHANCE = 0.05;

export interface Mix {
  readonly edits: ReadonlySet<number>;
  readonly reference: string;
}

/** The edits on the two sides of a comparison whose result is still to come. */
export interface Underway {
  readonly edits: readonly number[];
  readonly reference: readonly number[];
}

export function bestMix(
  combinations: Combinations,
  leader: CandidateFact,
  underway: readonly Underway[],
  random: Random,
): Mix | null {
  const { balanced, objectives } = combinations.model;
  const edits = combinations.edits.filter((edit) => objectives.every(({ effects }) => effects.open.includes(edit)));
  const doubt = new Doubt(edits, balanced);
  for (const { edits: own, reference } of underway) doubt.expect(new Set(own), new Set(reference));
  const stakes = stakesOf(combinations, leader, edits, doubt);
  if (sum(stakes) < LEAST_STAKE * balanced.noise) return null;

  const comparable = combinations.bases.filter(({ tuning }) => tuning === leader.tuning);
  const references = new Set([leader, ...random.shuffled(comparable).slice(0, REFERENCES_TRIED)]);
  const byStake = [...edits.keys()].sort((a, b) => at(stakes, b) - at(stakes, a)).map((place) => at(edits, place));
  const mixes = [...references].flatMap((reference) => {
    const other = new Set(reference.edits);
    let here = { edits: other, reference: reference.commit, settles: 0 };
    // Twice through, since whether an edit is worth changing depends on the others that are.
    for (const edit of [...byStake, ...byStake]) {
      for (const step of combinations.stepsFrom(here.edits, edit)) {
        const settles = doubt.settledBy(step, other, stakes) * combinations.obstacles.chanceOf(step);
        if (settles <= here.settles) continue;
        if (combinations.wasTried(step, leader.tuning) && !combinations.holderOf(step, leader.tuning)) continue;
        here = { ...here, edits: step, settles };
      }
    }
    return here.settles > 0 ? [here] : [];
  });
  return highest(mixes, ({ settles }) => settles) ?? null;
}

/** For each edit, what is lost on average if the present belief about keeping it is wrong. */
function stakesOf(combinations: Combinations, leader: CandidateFact, edits: readonly number[], doubt: Doubt): number[] {
  const { balanced } = combinations.model;
  const held = new Set(leader.edits);
  const typicalWorth = median(edits.map((edit) => Math.abs(balanced.worthOf(edit))));
  const stakes = edits.map((_, place) => {
    const isMeasuredOnce = doubt.varianceOf([place], [1]) > balanced.noise ** 2 / 2;
    return isMeasuredOnce ? WILD_CHANCE * typicalWorth : 0;
  });
  // An edit that others need or exclude is kept or dropped together with them, so the choice is between two groups.
  for (const edit of edits) {
    const { places, signs } = doubt.contrastOf(combinations.obstacles.toggled(held, edit), held);
    const lead = sum(places.map((place, term) => at(signs, term) * balanced.worthOf(at(edits, place))));
    const loss = expectedLoss(lead, Math.sqrt(doubt.varianceOf(places, signs)));
    for (const place of places) stakes[place] = at(stakes, place) + loss / places.length;
  }
  return stakes;
}

/** The mean of what choosing by the sign of an estimate loses. The logistic curve stands in for the normal one. */
function expectedLoss(estimate: number, error: number): number {
  return error > 0 ? (error / 1.7) * Math.log1p(Math.exp((-1.7 * Math.abs(estimate)) / error)) : 0;
}

/** The covariances of the edits' effects, as they will be once the comparisons that are underway have ended. */
class Doubt {
  private readonly rows: Float64Array[];

  constructor(
    private readonly edits: readonly number[],
    private readonly aim: WeightedAim,
  ) {
    this.rows = edits.map((a) => Float64Array.from(edits, (b) => aim.covariance(a, b)));
  }

  contrastOf(one: ReadonlySet<number>, other: ReadonlySet<number>): { places: number[]; signs: number[] } {
    const contrast = { places: [] as number[], signs: [] as number[] };
    this.edits.forEach((edit, place) => {
      const sign = Number(one.has(edit)) - Number(other.has(edit));
      if (sign === 0) return;
      contrast.places.push(place);
      contrast.signs.push(sign);
    });
    return contrast;
  }

  varianceOf(places: readonly number[], signs: readonly number[]): number {
    const shared = this.covariancesWith(places, signs);
    return Math.max(0, sum(places.map((place, term) => at(signs, term) * at(shared, place))));
  }

  expect(one: ReadonlySet<number>, other: ReadonlySet<number>): void {
    const { shared, variance } = this.comparing(one, other);
    const total = this.aim.noise ** 2 + variance;
    for (const [place, row] of this.rows.entries()) {
      for (let column = 0; column < row.length; column++) {
        (row[column] as number) -= (at(shared, place) * at(shared, column)) / total;
      }
    }
  }

  /** The stakes, each times the share of its edit's variance that this comparison would remove. */
  settledBy(one: ReadonlySet<number>, other: ReadonlySet<number>, stakes: readonly number[]): number {
    const { shared, variance } = this.comparing(one, other);
    const total = this.aim.noise ** 2 + DOUBT_LEFT_LATER * variance;
    const settled = (all: number, row: Float64Array, place: number): number =>
      all + ((stakes[place] as number) * (shared[place] as number) ** 2) / (row[place] || Infinity);
    return this.rows.reduce(settled, 0) / total;
  }

  /** Each effect's covariance with the true difference between two combinations, and the variance of that. */
  private comparing(one: ReadonlySet<number>, other: ReadonlySet<number>): { shared: Float64Array; variance: number } {
    const { places, signs } = this.contrastOf(one, other);
    const shared = this.covariancesWith(places, signs);
    return { shared, variance: sum(places.map((place, term) => at(signs, term) * at(shared, place))) };
  }

  private covariancesWith(places: readonly number[], signs: readonly number[]): Float64Array {
    const shared = new Float64Array(this.edits.length);
    for (const [term, place] of places.entries()) {
      const [row, sign] = [at(this.rows, place), at(signs, term)];
      for (let column = 0; column < row.length; column++) (shared[column] as number) += sign * (row[column] as number);
    }
    return shared;
  }
}
