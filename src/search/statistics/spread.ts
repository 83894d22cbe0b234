import { mean, sum } from "../arrays";
import { significant } from "../objectives";

export function isConstant(values: readonly number[], epsilon: number): boolean {
  return significant(Math.max(...values)) - significant(Math.min(...values)) <= epsilon;
}

/** The sample standard deviation; 0 for values that are equal within `epsilon`. */
export function deviationOf(values: readonly number[], epsilon: number): number {
  if (isConstant(values, epsilon)) return 0;
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}
