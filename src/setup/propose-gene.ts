import type { FoundGene } from "../gene-files";
import type { Gene } from "../search";

/** A range around the present value, for the user to adjust. A string's alternatives are theirs to add. */
export function proposeGene(value: FoundGene["value"]): Gene {
  if (typeof value === "boolean") return { type: "bool" };
  if (typeof value === "string") return { type: "choice", values: [value] };
  if (typeof value !== "number") {
    const values = [...new Set(value)];
    return { type: "list", values, minLength: 1, maxLength: value.length, unique: values.length === value.length };
  }
  if (Number.isSafeInteger(value * 4) && Number.isInteger(value)) {
    if (value < 4) return { type: "int", min: Math.min(value * 4, value > 1 ? 1 : 0), max: value < 0 ? 0 : 10 };
    return { type: "int", min: Math.ceil(value / 4), max: value * 4, log: true };
  }
  const times = (factor: number): number => Number((value * factor).toPrecision(3));
  if (value < 0) return { type: "float", min: times(4), max: 0 };
  if (value < 0.1) return { type: "float", min: times(0.1), max: times(10), log: true };
  return value < 1 ? { type: "float", min: 0, max: 1 } : { type: "float", min: times(0.25), max: times(4), log: true };
}
