import { clamp } from "../arrays";
import type { NumberGene } from "./types";

/** A float without a step is written to about this many digits of its range: it ends up in a patch that people read. */
const DIGITS_OF_RANGE = 5;
/** A decimal with this many digits survives the trip through a double. */
const EXACT_DIGITS = 15;

/** Where a value lies in the gene's range and on its scale, from 0 to 1. */
export function toUnit(gene: NumberGene, value: number): number {
  const { min, max } = gene;
  if (min === max) return 0.5;
  const inside = clamp(value, min, max);
  // Halving keeps the widest ranges finite.
  return gene.log
    ? (Math.log(inside) - Math.log(min)) / (Math.log(max) - Math.log(min))
    : (inside / 2 - min / 2) / (max / 2 - min / 2);
}

/** The allowed value nearest to a position from 0 to 1. */
export function fromUnit(gene: NumberGene, unit: number): number {
  return nearestNumber(gene, between(gene.min, gene.max, clamp(unit, 0, 1), gene.log));
}

/** Turns a uniform draw into a value. `fromUnit` would draw the lowest and highest step half as often as the others. */
export function numberAtQuantile(gene: NumberGene, quantile: number): number {
  const step = stepOf(gene);
  if (step === null) return fromUnit(gene, quantile);
  const low = gene.log ? Math.max(gene.min - step / 2, gene.min / 2) : gene.min - step / 2;
  return nearestNumber(gene, between(low, gene.min + (lastStep(gene, step) + 0.5) * step, quantile, gene.log));
}

export function nearestNumber(gene: NumberGene, value: number): number {
  const { min, max } = gene;
  const step = stepOf(gene);
  if (step !== null) return atStep(gene, step, clamp(Math.round((value - min) / step), 0, lastStep(gene, step)));
  if (value <= min || value >= max) return clamp(value, min, max);
  const span = gene.log ? value * Math.min(1, Math.log(max / min)) : max / 2 - min / 2;
  return clamp(roundToPower(value, Math.floor(Math.log10(span)) + 1 - DIGITS_OF_RANGE), min, max);
}

/** The next allowed value above (1) or below (-1); at the end of the range, the value itself. */
export function adjacentNumber(gene: NumberGene, value: number, direction: 1 | -1): number {
  const step = stepOf(gene);
  if (step !== null) return nearestNumber(gene, value + direction * step);
  for (let distance = 10 ** -(DIGITS_OF_RANGE + 3); distance < 2; distance *= 2) {
    const next = fromUnit(gene, toUnit(gene, value) + direction * distance);
    if ((next - value) * direction > 0) return next;
  }
  return value;
}

function between(low: number, high: number, share: number, log: boolean | undefined): number {
  if (share === 0 || share === 1) return share === 0 ? low : high;
  return log ? Math.exp(Math.log(low) * (1 - share) + Math.log(high) * share) : low * (1 - share) + high * share;
}

function stepOf(gene: NumberGene): number | null {
  return gene.step ?? (gene.type === "int" ? 1 : null);
}

function lastStep(gene: NumberGene, step: number): number {
  // 0.3 / 0.1 is a little under 3.
  return Math.floor((gene.max - gene.min) / step + 1e-9);
}

function atStep({ type, min, max }: NumberGene, step: number, steps: number): number {
  const value = min + steps * step;
  if (type === "int" || steps === 0) return value;
  const magnitude = Math.floor(Math.log10(Math.max(Math.abs(min), steps * step)));
  return clamp(roundToPower(value, magnitude + 2 - EXACT_DIGITS), min, max);
}

/** The nearest multiple of 10 ** power, as the double that prints shortest. Adding 0 turns -0 into 0. */
function roundToPower(value: number, power: number): number {
  const multiple = Math.round(value / 10 ** power);
  if (!Number.isSafeInteger(multiple)) return value;
  // Up to 1e22 a power of ten is exact, and so the quotient is correctly rounded.
  return (power < 0 && power >= -22 ? multiple / Number(`1e${-power}`) : Number(`${multiple}e${power}`)) + 0;
}
