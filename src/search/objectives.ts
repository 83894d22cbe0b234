import { at } from "./arrays";
import { hashText } from "./hash";

export type Direction = "max" | "min";
export type Metrics = Readonly<Record<string, number>>;

export interface Objective {
  readonly name: string;
  readonly direction: Direction;
}

export interface Constraint {
  readonly name: string;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
}

/** Differs when a name, a direction or the order differs. */
export function fingerprint(objectives: readonly Objective[]): string {
  const text = JSON.stringify(objectives.map(({ name, direction }) => [name, direction]));
  return [0, 1].map((salt) => hashText(text, salt).toString(16).padStart(8, "0")).join("");
}

/** A metric's value, or undefined. Names are the user's, so "constructor" must not find the prototype's. */
export function metricOf(metrics: Metrics, name: string): number | undefined {
  return Object.hasOwn(metrics, name) ? metrics[name] : undefined;
}

/** The objective values in contract order, signed so that more is better in each. All must be present. */
export function toScores(objectives: readonly Objective[], metrics: Metrics): number[] {
  return objectives.map(({ name, direction }) => {
    const value = metricOf(metrics, name);
    if (value === undefined) throw new RangeError(`No value for the objective ${name}`);
    return signed(significant(value), direction);
  });
}

/**
 * A value without the digits that only rounding errors decide. 0.1 + 0.2 then equals 0.3 whatever the unit, where a
 * fixed tolerance would also call 9e-10 equal to 2e-10.
 */
export function significant(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(9));
}

/** The inverse of `toScores`. */
export function fromScores(objectives: readonly Objective[], scores: readonly number[]): Record<string, number> {
  return Object.fromEntries(objectives.map(({ name, direction }, i) => [name, signed(at(scores, i), direction)]));
}

/** How far a value lies outside its constraint; 0 when it holds. */
export function violation(constraint: Constraint, value: number): number {
  return Math.max(0, (constraint.min ?? value) - value, value - (constraint.max ?? value));
}

function signed(value: number, direction: Direction): number {
  // Subtracting avoids -0, which would not survive JSON.
  return direction === "max" ? value : 0 - value;
}
