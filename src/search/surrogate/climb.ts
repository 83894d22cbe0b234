import { at } from "../arrays";
import type { Random } from "../random";
import type { Acquisition } from "./acquisition";
import type { Point, PointSpace } from "./points";

/** How many children are bred, and how many steps then improve the best of them. */
const CHILDREN = 48;
const STEPS = 80;
/** The share of steps that follow the models' gradient. The others mutate, which serves every type of gene. */
const GRADIENT_SHARE = 0.3;
/** The lengths of steps, as shares of a gene's range. */
const STRIDES = [0.003, 0.01, 0.03, 0.1, 0.3];
const MAX_CHANGES = 8;

export interface Climb {
  readonly space: PointSpace;
  readonly acquisition: Acquisition;
  readonly base: Point;
  readonly pickMate: () => Point;
  /** Gives the genes that do not count the root's values. */
  readonly normalised: (point: Point) => Point;
  /** Whether it is untried and keeps the rules. */
  readonly isOpen: (point: Point) => boolean;
  /** Holds one choice at one value in every child. */
  readonly pin: ((point: Point) => Point) | null;
  /** How far a number may lie from the base's, as a share of its range. */
  readonly reach: number;
  /** The share of `CHILDREN` and `STEPS` to use. */
  readonly effort: number;
  readonly random: Random;
}

/** The best-rated untried point that breeding and then climbing find. Null if all that they made had been tried. */
export function bestChild(climb: Climb): Point | null {
  const { space, acquisition, base, isOpen, effort, random } = climb;
  let best: Point | null = null;
  let bar = -Infinity;
  const offer = (bred: Point): boolean => {
    const point = climb.normalised(space.within(climb.pin?.(bred) ?? bred, base, climb.reach));
    const rating = acquisition.rate(point.features, bar);
    if (!(rating > bar && isOpen(point))) return false;
    [best, bar] = [point, rating];
    return true;
  };
  for (let child = 0; child < CHILDREN * effort; child++) {
    offer(breed(climb, child));
  }
  for (let step = 0; step < STEPS * effort; step++) {
    const from: Point = best ?? base;
    let stride = random.pick(STRIDES);
    if (random.chance(GRADIENT_SHARE)) {
      const direction = space.openDirection(from, acquisition.ascent(from.features, random));
      for (step++; offer(space.shifted(from, direction, stride)) && stride < 1; step++) stride *= 2;
    } else offer(space.mutated(from, changeCount(climb), stride, random));
  }
  return best;
}

function breed(climb: Climb, child: number): Point {
  const { space, base, pickMate, random } = climb;
  const parent = random.chance(0.5) ? pickMate() : base;
  switch (child % 4) {
    case 0:
      return space.redrawn(parent, changeCount(climb), random);
    case 1:
      return space.mutated(space.crossed(parent, pickMate(), random), 1, random.pick(STRIDES), random);
    case 2:
      return space.mutated(parent, changeCount(climb), random.pick(STRIDES), random);
    default: {
      // The line through two good points, between them or beyond, often runs along the front.
      const towards = pickMate().features.map((value, feature) => value - at(parent.features, feature));
      return space.shifted(parent, towards, 1.5 * random.float() - 0.5);
    }
  }
}

/** Mostly one leaf, sometimes several. */
function changeCount({ base, random }: Climb): number {
  return 1 + Math.floor(random.float() ** 3 * Math.min(MAX_CHANGES, base.leaves.length));
}
