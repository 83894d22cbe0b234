/**
 * A rising map of an output onto the scale on which it is modelled. Within about `width` of the best value it is
 * straight, and below it is logarithmic: one run that takes a thousand times as long would otherwise be all that the
 * model explains.
 */
export class Warp {
  private readonly best: number;

  constructor(
    values: readonly number[],
    readonly width: number,
  ) {
    this.best = Math.max(...values);
  }

  apply(value: number): number {
    const depth = (this.best - value) / this.width;
    return depth > 0 ? -Math.log1p(depth) : -depth;
  }

  undo(warped: number): number {
    return this.best + this.width * (warped < 0 ? -Math.expm1(Math.min(100, -warped)) : warped);
  }
}

/** How far the best value lies above a typical one; null when all are equal. */
export function typicalDepth(values: readonly number[]): number | null {
  const best = Math.max(...values);
  const depths = new Float64Array(values.filter((value) => value < best).map((value) => best - value)).sort();
  return depths[depths.length >> 2] ?? null;
}
