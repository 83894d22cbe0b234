// Removes the units of one level that a change does not need: first its edits, then its hunks.
import { at, minimize } from "../../search";
import type { Judge } from "./judge";
import { type Contrast, Survey } from "./survey";

/** Each unit costs a pair before the survey starts. Among more hunks than this, halving finds the few that matter sooner. */
const MAX_UNKNOWN_UNITS = 32;
/** From this many limits on, a few pairs show whether the other units buy a unit's gain too. */
const CHEAP_WORTH = 1.5;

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

class NoisyPruning {
  private readonly survey: Survey;
  /** The units that have been judged, here or as an edit. */
  private readonly judged = new Set<number>();

  constructor(
    private readonly judge: Judge,
    private readonly level: Level,
  ) {
    this.survey = new Survey(judge, level.known);
  }

  async run(): Promise<void> {
    try {
      // A unit that another needs can go only in a later pass, after that one.
      let before: number;
      do {
        before = this.level.dropped.size;
        await this.pass();
      } while (this.level.dropped.size > before);
      await this.dropGroups();
    } finally {
      await this.noteLosses();
    }
  }

  private kept(): number[] {
    return this.level.groups.flat().filter((unit) => !this.level.dropped.has(unit));
  }

  private async pass(): Promise<void> {
    const { judge, level, survey, judged } = this;
    const free: number[] = [];
    for (const unit of this.kept()) if (!judged.has(unit) && (await this.isFree(unit))) free.push(unit);
    for (const unit of free) judged.add(unit);

    const reserve = 4 * judge.tolerance.fewestPairs();
    await survey.settle(free, (units) => without(level, units), reserve);
    const byWorth = free.toSorted((a, b) => survey.worthOf(a) - survey.worthOf(b));
    const doubtful = byWorth.filter((unit) => !survey.gains(unit));
    await this.dropSome(doubtful.length === 1 ? doubtful : doubtful.filter((unit) => survey.seemsUseless(unit)));

    // Two units that buy the same gain each look useful, and yet one can go.
    for (const unit of byWorth) {
      if (!level.dropped.has(unit) && survey.worthOf(unit) >= CHEAP_WORTH) await drop(judge, level, [unit]);
    }
  }

  /** Whether the rest works without the unit, and loses nothing in an exact objective. One pair tells. */
  private async isFree(unit: number): Promise<boolean> {
    const { judge, level, survey } = this;
    const { trials, tolerance, smallest } = judge;
    const commit = await without(level, [unit]);
    if (commit === null || commit === judge.root || judge.knownLosses.has(commit)) return false;
    if (commit === smallest) {
      level.dropped.add(unit);
      return false;
    }
    if (survey.gains(unit)) return true;
    const pair = trials.pairsOf(commit, smallest)[0] ?? (await trials.extend(commit, smallest));
    if (!pair || trials.failureOf(commit)) return false;
    survey.add({ plus: [unit], minus: [], pair });
    return pair.candidate.every((_, axis) => tolerance.noise(axis) > 0 || tolerance.lossIn(pair, axis) <= 0);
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
    const { judge, level, judged } = this;
    for (const group of level.groups) {
      const stuck: number[] = [];
      for (const unit of group.filter((other) => !level.dropped.has(other) && !judged.has(other))) {
        const commit = await without(level, [unit]);
        if (commit !== null && judge.trials.failureOf(commit)) stuck.push(unit);
      }
      if (stuck.length > 1) await drop(judge, level, stuck);
    }
  }

  private async noteLosses(): Promise<void> {
    for (const unit of this.kept().filter((other) => this.judged.has(other))) {
      const commit = await without(this.level, [unit]);
      if (commit !== null) this.judge.knownLosses.set(commit, this.survey.lossesOf(unit));
    }
  }
}
