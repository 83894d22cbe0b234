import { hypervolume } from "../hypervolume";

// Two measures of what a point would add to a front. `rivals` holds one vector after another; more is better.

/** A gain on one objective is cancelled by a loss a hundred times as large on the others. */
const LOSS_WEIGHT = 0.01;

/** How much the point could lose on every objective before a rival covered it; negative when one does. */
export function leadOf(point: Float64Array, rivals: Float64Array): number {
  if (rivals.length === 0) return 1;
  let least = Infinity;
  for (let start = 0; start < rivals.length; start += point.length) {
    let most = -Infinity;
    let loss = 0;
    for (let axis = 0; axis < point.length; axis++) {
      const gap = (point[axis] as number) - (rivals[start + axis] as number);
      if (gap > most) most = gap;
      if (gap < 0) loss -= gap;
    }
    least = Math.min(least, most - LOSS_WEIGHT * loss);
  }
  return least;
}

/** The volume above the reference that the point covers and no rival does. */
export function addedVolume(point: Float64Array, rivals: Float64Array, reference: readonly number[]): number {
  const size = point.length;
  // A rival that is worse on just one objective covers a whole slab of the point's box. Cutting those slabs off first
  // leaves few rivals for the slow general computation.
  const floor = [...reference];
  for (let start = 0; start < rivals.length; start += size) {
    let behind = 0;
    let side = 0;
    for (let axis = 0; axis < size; axis++) {
      if ((rivals[start + axis] as number) >= (point[axis] as number)) continue;
      behind++;
      side = axis;
    }
    if (behind === 0) return 0;
    if (behind === 1) floor[side] = Math.max(floor[side] as number, rivals[start + side] as number);
  }
  const inside: number[][] = [];
  for (let start = 0; start < rivals.length; start += size) {
    let axis = 0;
    while (axis < size && (rivals[start + axis] as number) > (floor[axis] as number)) axis++;
    if (axis === size) inside.push(floor.map((_, i) => Math.min(rivals[start + i] as number, point[i] as number)));
  }
  const box = floor.reduce((volume, low, axis) => volume * Math.max(0, (point[axis] as number) - low), 1);
  return box > 0 ? Math.max(0, box - hypervolume(inside, floor)) : 0;
}
