// Removes the units of one level that a change does not need: first its edits, then its hunks.
import { at, type Loss, minimize, type Pair } from "../../search";
import type { Judge } from "./judge";
import { type Contrast, Survey } from "./survey";

/** Each unit costs a pair before the survey starts. Among more hunks than this, halving finds the few that matter sooner. */
export const MAX_UNKNOWN_UNITS = 32;
/** From this many limits on, a few pairs show whether the other units buy a unit's gain too. */
const CHEAP_WORTH = 1.5;
/** The sequential test ends at these logarithmic odds, about twelve to one either way. */
const DECIDING_LOG_ODDS = 2.5;
/** It starts this far towards "useful" for a unit that has shown a gain, and towards "spare" for one that has not. */
const PRIOR_LOG_ODDS = 1;

export interface Level {
  /** Units that tend to need each other, such as a file's hunks, share a group. */
  readonly groups: readonly (readonly number[])[];
  /** What the search measured of these units. */
  readonly known: readonly Contrast[];
  /** `prune` adds each unit that it removes. */
  readonly dropped: Set<number>;
  /** Null when the other units do not fit together. */
  commitWithout(units: ReadonlySet<number>): Promise<string | null>;
}

/** Throws `OutOfEvaluations` when the budget ends it, and `judge.smallest` then is the result so far. */
export async function prune(judge: Judge, level: Level): Promise<void> {
  const count = level.groups.flat().length;
  const isSurveyed = judge.trials.setting.isNoisy && (level.known.length > 0 || count <= MAX_UNKNOWN_UNITS);
  await (isSurveyed ? new NoisyPruning(judge, level).run() : pruneByHalves(judge, level));
}

/** A rough guess of what `prune` will spend. */
export function expectedEvaluations({ trials, tolerance }: Judge, units: number): number {
  return trials.setting.isNoisy ? 4 * units + 6 * tolerance.fewestPairs() : 2 * units;
}

/** `commitWithout` for these units and all that are gone already. */
function without(level: Level, units: readonly number[]): Promise<string | null> {
  return level.commitWithout(new Set([...level.dropped, ...units]));
}

async function drop(judge: Judge, level: Level, units: readonly number[]): Promise<boolean> {
  if (!(await judge.accepts(await without(level, units)))) return false;
  for (const unit of units) level.dropped.add(unit);
  return true;
}

async function pruneByHalves(judge: Judge, level: Level): Promise<void> {
  const all = level.groups.flat();
  const survey = new Survey(judge, level.known);
  // The fit leaves errors of a thousandth of the typical effect.
  const limits = judge.tolerance.limits();
  const idle = all.filter((unit) =>
    survey.lossesOf(unit).every(({ loss, error }, axis) => error < Infinity && loss <= at(limits, axis) / 100),
  );
  if (idle.length > 0) await drop(judge, level, idle);
  const left = level.groups.map((group) => group.filter((unit) => !level.dropped.has(unit)));
  await minimize(
    left.filter(({ length }) => length > 0),
    (kept) =>
      drop(
        judge,
        level,
        all.filter((unit) => !kept.includes(unit)),
      ),
  );
}

/**
 * Comparing a commit with the whole change takes many pairs. So cheaper evidence first names every unit that seems
 * spare, and one such comparison then decides on them all.
 */
class NoisyPruning {
  private readonly survey: Survey;
  /** The units that have had their turn. */
  private readonly judged = new Set<number>();
  /** The hunks that are a whole edit, with what that edit was found to be worth. */
  private readonly inherited = new Map<number, readonly Loss[]>();
  /** Each comes after the units that needed it. */
  private spare: number[] = [];

  constructor(
    private readonly judge: Judge,
    private readonly level: Level,
  ) {
    this.survey = new Survey(judge, level.known);
  }

  async run(): Promise<void> {
    const { judge, level } = this;
    for (const unit of this.kept()) {
      const known = judge.knownLosses.get((await without(level, [unit])) ?? "");
      if (known) this.inherited.set(unit, known);
    }
    try {
      // A unit that another needs gets its turn once that one is spare or gone.
      for (let before = -1; this.judged.size > before; ) {
        before = this.judged.size;
        for (let count = -1; this.spare.length > count; ) {
          count = this.spare.length;
          await this.findSpare();
        }
        await this.dropSome(this.spare);
        this.spare = [];
      }
      await this.dropGroups();
    } finally {
      await this.noteLosses();
    }
  }

  private kept(): number[] {
    return this.level.groups.flat().filter((unit) => !this.level.dropped.has(unit));
  }

  private isWaiting(unit: number): boolean {
    return !this.judged.has(unit) && !this.inherited.has(unit) && !this.level.dropped.has(unit);
  }

  private withoutSpare(units: readonly number[]): Promise<string | null> {
    return without(this.level, [...this.spare, ...units]);
  }

  /** The evaluations that the deciding comparison may need. */
  private reserve(): number {
    return 5 * this.judge.tolerance.fewestPairs();
  }

  private async findSpare(): Promise<void> {
    const { survey } = this;
    const free: number[] = [];
    for (const unit of this.kept()) if (this.isWaiting(unit) && (await this.isFree(unit))) free.push(unit);
    for (const unit of free) this.judged.add(unit);

    await survey.settle(free, (units) => this.withoutSpare(units), this.reserve());
    const byWorth = free.toSorted((a, b) => survey.worthOf(a) - survey.worthOf(b));
    const doubtful = byWorth.filter((unit) => !survey.gains(unit));
    if (doubtful.length > 1) this.spare.push(...doubtful.filter((unit) => survey.seemsUseless(unit)));

    // Two units that buy the same gain each look useful, and yet one can go.
    for (const unit of byWorth) {
      const isLoneDoubt = doubtful.length === 1 && doubtful.includes(unit);
      if ((isLoneDoubt || survey.worthOf(unit) >= CHEAP_WORTH) && (await this.seemsSpare(unit))) this.spare.push(unit);
    }
  }

  /** Whether the rest works without the unit, and loses nothing in an exact objective. One pair tells. */
  private async isFree(unit: number): Promise<boolean> {
    const commit = await this.withoutSpare([unit]);
    if (commit === null || commit === this.judge.root) return false;
    if (commit === this.judge.smallest) {
      if (this.spare.length === 0) this.level.dropped.add(unit);
      return false;
    }
    if (this.survey.gains(unit)) return true;
    const pair = await this.pairWithout(unit, 0);
    if (pair) this.survey.add({ plus: [unit], minus: [], pair });
    return pair !== null;
  }

  /** Wald's sequential test of "the rest is as good without the unit" against "it loses what the unit seems worth". */
  private async seemsSpare(unit: number): Promise<boolean> {
    const { trials, tolerance } = this.judge;
    const expected = this.survey.expectedLosses(unit, CHEAP_WORTH);
    let logOdds = expected.map(() => (this.survey.gains(unit) ? -PRIOR_LOG_ODDS : PRIOR_LOG_ODDS));
    for (let index = 0; ; index++) {
      if (this.spare.length > 0 && trials.evaluationsLeft < this.reserve()) return Math.min(...logOdds) > 0;
      const pair = await this.pairWithout(unit, index);
      if (!pair) return false;
      logOdds = expected.map(
        ({ axis, loss }, place) =>
          at(logOdds, place) + (loss * (loss / 2 - tolerance.lossIn(pair, axis))) / tolerance.noise(axis) ** 2,
      );
      if (Math.min(...logOdds) <= -DECIDING_LOG_ODDS) return false;
      if (Math.min(...logOdds) >= DECIDING_LOG_ODDS) return true;
    }
  }

  /** A pair with and without the unit. Null when the rest fails without it, or loses in an exact objective. */
  private async pairWithout(unit: number, index: number): Promise<Pair | null> {
    const { trials, tolerance, root } = this.judge;
    const [commit, reference] = [await this.withoutSpare([unit]), await this.withoutSpare([])];
    if (commit === null || reference === null || commit === root || commit === reference) return null;
    const pair = trials.pairsOf(commit, reference)[index] ?? (await trials.extend(commit, reference));
    if (!pair || trials.failureOf(commit)) return null;
    const losesExactly = pair.candidate.some(
      (_, axis) => tolerance.noise(axis) === 0 && tolerance.lossIn(pair, axis) > 0,
    );
    return losesExactly ? null : pair;
  }

  /** All at once, or else by halves. The least useful come first. */
  private async dropSome(units: readonly number[]): Promise<void> {
    if (units.length === 0 || (await drop(this.judge, this.level, units)) || units.length === 1) return;
    const middle = Math.ceil(units.length / 2);
    await this.dropSome(units.slice(0, middle));
    await this.dropSome(units.slice(middle));
  }

  /** Units that fail without each other may still add nothing, as when a name is changed in two places. */
  private async dropGroups(): Promise<void> {
    const { judge, level } = this;
    for (const group of level.groups) {
      const stuck: number[] = [];
      for (const unit of group.filter((other) => this.isWaiting(other))) {
        const commit = await without(level, [unit]);
        if (commit !== null && judge.trials.failureOf(commit)) stuck.push(unit);
      }
      if (stuck.length > 1) await drop(judge, level, stuck);
    }
  }

  private async noteLosses(): Promise<void> {
    for (const unit of this.kept().filter((other) => !this.isWaiting(other))) {
      const commit = await without(this.level, [unit]);
      if (commit !== null) this.judge.knownLosses.set(commit, this.inherited.get(unit) ?? this.survey.lossesOf(unit));
    }
  }
}
