import { at, sum } from "./arrays";

/** Objective values, signed so that more is better in each. */
export type Scores = readonly number[];

/** True when `a` is as good as `b` on every objective. Values within `epsilon` count as equal. */
export function covers(a: Scores, b: Scores, epsilon: number): boolean {
  for (let axis = 0; axis < a.length; axis++) {
    if ((b[axis] as number) - (a[axis] as number) > epsilon) return false;
  }
  return true;
}

/** True when `a` is as good as `b` on every objective and better on one. */
export function dominates(a: Scores, b: Scores, epsilon: number): boolean {
  return covers(a, b, epsilon) && !covers(b, a, epsilon);
}

/** Orders commit hashes by their characters, whatever the locale. */
export function compareCommits(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

interface Point {
  readonly index: number;
  readonly commit: string;
  readonly scores: Scores;
  readonly total: number;
  dropped: boolean;
  hasEqual: boolean;
}

/** A node of a k-d tree: a leaf has points, any other node has halves. */
interface Box {
  readonly low: Scores;
  readonly high: Scores;
  readonly points: readonly Point[];
  readonly halves: readonly Box[];
}

const LEAF_SIZE = 16;
const MAX_DEPTH = 64;

/**
 * The items that no other dominates, in their given order. Of equal vectors one stays: that with the lowest `commit`
 * where items have one, else the first.
 */
export function nonDominated<T>(items: readonly T[], scoresOf: (item: T) => Scores, epsilon: number): T[] {
  if (items.length < 2) return [...items];
  const points = items.map((item, index): Point => {
    const scores = scoresOf(item);
    return { index, commit: commitOf(item), scores, total: sum(scores), dropped: false, hasEqual: false };
  });
  const tree = boxOf(points, 0);
  // With three objectives, dominance with an epsilon can run in a circle. Dropping the weakest first, and letting a
  // dropped point drop no other, leaves a front even then.
  const order =
    epsilon > 0 ? points.toSorted((a, b) => a.total - b.total || compareCommits(b.commit, a.commit)) : points;
  for (const point of order) point.dropped = isDominated(point, tree, epsilon);
  const equals = points
    .filter((point) => point.hasEqual && !point.dropped)
    .sort((a, b) => compareCommits(a.commit, b.commit));
  for (const point of equals) if (!point.dropped) dropEquals(point, tree, epsilon);
  return points.filter((point) => !point.dropped).map((point) => items[point.index] as T);
}

function commitOf(item: unknown): string {
  return typeof item === "object" && item !== null && "commit" in item && typeof item.commit === "string"
    ? item.commit
    : "";
}

function boxOf(points: readonly Point[], depth: number): Box {
  const low = [...at(points, 0).scores];
  const high = [...low];
  for (const { scores } of points) {
    for (let axis = 0; axis < scores.length; axis++) {
      const value = scores[axis] as number;
      if (value < (low[axis] as number)) low[axis] = value;
      if (value > (high[axis] as number)) high[axis] = value;
    }
  }
  for (let turn = 0; turn < low.length && points.length > LEAF_SIZE && depth < MAX_DEPTH; turn++) {
    const axis = (depth + turn) % low.length;
    const middle = at(low, axis) / 2 + at(high, axis) / 2;
    const above: Point[] = [];
    const below: Point[] = [];
    for (const point of points) ((point.scores[axis] as number) > middle ? above : below).push(point);
    if (above.length > 0 && below.length > 0) {
      return { low, high, points: [], halves: [boxOf(above, depth + 1), boxOf(below, depth + 1)] };
    }
  }
  return { low, high, points, halves: [] };
}

/** On the way it notes whether the point has an equal, which spares most points a second search. */
function isDominated(point: Point, box: Box, epsilon: number): boolean {
  if (!covers(box.high, point.scores, epsilon)) return false;
  for (const other of box.points) {
    if (other === point || other.dropped || !covers(other.scores, point.scores, epsilon)) continue;
    if (!covers(point.scores, other.scores, epsilon)) return true;
    point.hasEqual = true;
  }
  for (const half of box.halves) if (isDominated(point, half, epsilon)) return true;
  return false;
}

function dropEquals(kept: Point, box: Box, epsilon: number): void {
  if (!covers(box.high, kept.scores, epsilon) || !covers(kept.scores, box.low, epsilon)) return;
  for (const other of box.points) {
    if (other !== kept && covers(other.scores, kept.scores, epsilon) && covers(kept.scores, other.scores, epsilon)) {
      other.dropped = true;
    }
  }
  for (const half of box.halves) dropEquals(kept, half, epsilon);
}

/**
 * NSGA-II's crowding distance of each vector: infinite at the two ends of an objective, else the sum of the scaled gaps
 * between its neighbours. An objective whose span is within `epsilon` adds neither ends nor distance.
 */
export function crowdingDistances(scores: readonly Scores[], epsilon: number): number[] {
  const distances = scores.map(() => 0);
  for (let axis = 0; axis < (scores[0]?.length ?? 0); axis++) {
    const line = scores.map((vector, index) => ({ index, value: at(vector, axis) })).sort((a, b) => a.value - b.value);
    const span = at(line, line.length - 1).value - at(line, 0).value;
    if (span <= epsilon) continue;
    line.forEach(({ index }, rank) => {
      const [before, after] = [line[rank - 1], line[rank + 1]];
      distances[index] = at(distances, index) + (before && after ? (after.value - before.value) / span : Infinity);
    });
  }
  return distances;
}
