import { at, clamp } from "./arrays";
import type { Scores } from "./pareto";
import { Random } from "./random";

/** How many coordinates an estimate may visit, which bounds its time. */
const ESTIMATE_WORK = 1_000_000;

/**
 * The volume between the reference and the points, where more is better on every axis. It is exact up to three
 * objectives; beyond, it is a repeatable estimate.
 */
export function hypervolume(points: readonly Scores[], reference: Scores): number {
  const gains = points
    .map((point) => reference.map((floor, axis) => at(point, axis) - floor))
    .filter((gain) => gain.every((value) => value > 0));
  if (gains.length === 0) return 0;
  return reference.length <= 3 ? sweep(gains) : estimate(gains);
}

/** Lowers a plane along the third axis and keeps the area that is covered in it. A missing axis has length 1. */
function sweep(gains: readonly Scores[]): number {
  const corners = gains.map(([x = 1, y = 1, z = 1]) => ({ x, y, z })).sort((a, b) => b.z - a.z || b.y - a.y);
  const stairs: Step[] = [];
  let area = 0;
  let volume = 0;
  corners.forEach((corner, index) => {
    area += addStep(stairs, corner);
    volume += area * (corner.z - (corners[index + 1]?.z ?? 0));
  });
  return volume;
}

interface Step {
  readonly x: number;
  readonly y: number;
}

/** Adds a corner to stairs whose x rises as their y falls, and gives the area that it newly covers. */
function addStep(stairs: Step[], corner: Step): number {
  let right = 0;
  for (let end = stairs.length; right < end; ) {
    const middle = (right + end) >> 1;
    if (at(stairs, middle).x < corner.x) right = middle + 1;
    else end = middle;
  }
  let floor = stairs[right]?.y ?? 0;
  if (floor >= corner.y) return 0;
  let edge = corner.x;
  let added = 0;
  let left = right;
  for (; left > 0 && at(stairs, left - 1).y <= corner.y; left--) {
    const hidden = at(stairs, left - 1);
    added += (edge - hidden.x) * (corner.y - floor);
    edge = hidden.x;
    floor = hidden.y;
  }
  added += (edge - (stairs[left - 1]?.x ?? 0)) * (corner.y - floor);
  stairs.splice(left, right - left + (stairs[right]?.x === corner.x ? 1 : 0), corner);
  return added;
}

/**
 * Casts rays from the reference to the far faces of the points' bounding box. A ray that is covered for a share t of
 * its length stands for a thin cone that is covered to t to the power of the dimensions.
 */
function estimate(gains: readonly Scores[]): number {
  const box = at(gains, 0).map((_, axis) => gains.reduce((most, gain) => Math.max(most, at(gain, axis)), 0));
  const rays = box.length * Math.ceil(clamp(ESTIMATE_WORK / (gains.length * box.length), 64, 8192) / box.length);
  const random = new Random(0, "hypervolume");
  let covered = 0;
  for (let ray = 0; ray < rays; ray++) {
    const end = box.map((side, axis) => (axis === ray % box.length ? side : side * (1 - random.float())));
    let reach = 0;
    for (const gain of gains) {
      let share = 1;
      for (let axis = 0; axis < end.length && share > reach; axis++) {
        share = Math.min(share, (gain[axis] as number) / (end[axis] as number));
      }
      reach = Math.max(reach, share);
    }
    covered += reach ** box.length;
  }
  return box.reduce((volume, side) => volume * side, covered / rays);
}
