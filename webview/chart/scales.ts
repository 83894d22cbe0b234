import { extent, format, quantile, type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3";
import { type PageObjective, type Scored, valueFor } from "../model";

export type Scale = ScaleContinuousNumeric<number, number>;

/** Positive values that span this factor get a logarithmic axis. */
const LOG_SPAN = 100;
/** With enough candidates, the worst quarter may fall off an axis, so that a few disasters do not flatten the rest. */
const TAIL = 0.25;
const MIN_TO_TRIM = 40;

export function isLogarithmic(scale: Scale): boolean {
  return "base" in scale;
}

/** A scale that holds all of `kept`, and all of `others` unless the worst of them would take most of its length. */
export function objectiveScale(objective: PageObjective, kept: readonly Scored[], others: readonly Scored[]): Scale {
  const rest = others.map((scored) => valueFor(scored, objective));
  const keptValues = kept.map((scored) => valueFor(scored, objective));
  let [low, high] = bounds([...keptValues, ...rest]);
  if (low > 0 && high / low >= LOG_SPAN) {
    const margin = (high / low) ** 0.04;
    return scaleLog().domain([low / margin, high * margin]);
  }
  if (rest.length >= MIN_TO_TRIM) {
    const maximised = objective.direction === "max";
    const tail = quantile(rest, maximised ? TAIL : 1 - TAIL) ?? low;
    const [from, to] = bounds([...keptValues, tail, maximised ? high : low]);
    const span = (to - from) * 1.25;
    if (span > 0 && span < (high - low) / 2) [low, high] = maximised ? [to - span, to] : [from, from + span];
  }
  return paddedScale([low, high]);
}

export function paddedScale(values: readonly number[]): Scale {
  const [low, high] = bounds(values);
  const margin = (high - low) * 0.05 || Math.abs(high) * 0.05 || 1;
  return scaleLinear().domain([low - margin, high + margin]);
}

function bounds(values: readonly number[]): [number, number] {
  const [low = 0, high = 0] = extent(values);
  return [low, high];
}

export interface Tick {
  readonly value: number;
  readonly label: string;
}

/** About `amount` round values, with labels that are short and still differ. */
export function ticksOf(scale: Scale, amount: number, integers = false): Tick[] {
  const [low = 0, high = 0] = extent(scale.domain());
  if (isLogarithmic(scale)) {
    const powers = scale.ticks(amount).filter((value) => /^1e/.test(value.toExponential(0)));
    const stride = Math.ceil(powers.length / (amount + 1));
    const label = (value: number) => format(value >= 1 ? "~s" : "~g")(value).replace("G", "B");
    return powers.filter((_, i) => i % stride === 0).map((value) => ({ value, label: label(value) }));
  }
  const size = Math.max(Math.abs(low), Math.abs(high));
  // One tick alone gives no sense of scale.
  const enough = scale.ticks(amount).length < 2 ? 2 * amount : amount;
  const label = scale.tickFormat(enough, size >= 1e15 || size < 1e-4 ? "~e" : size >= 1e5 ? "~s" : ",~f");
  return scale
    .ticks(enough)
    .filter((value) => !integers || (Number.isInteger(value) && value >= 0))
    .map((value) => ({ value, label: value === 0 ? "0" : label(value).replace("G", "B") }));
}
