// Synthetic problems in the shape of real tuning: the root is a sensible default, few genes matter, and most random
// settings are worse than the root or crash. Each seed gives another instance. Every objective is minimised.
import { sum } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import type { Problem, Values } from "../search-problems";

export interface TuningProblem extends Pick<Problem, "genes" | "objectives" | "noise"> {
  readonly root: Values;
  /** For a gene that counts only under one value of a choice, and is declared so: that choice and value. */
  readonly conditions?: Record<string, readonly [string, string]>;
}

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const between = (random: Random, low: number, high: number): number => low + (high - low) * random.float();
const named = <T>(names: readonly string[], value: (index: number) => T): Record<string, T> =>
  Object.fromEntries(names.map((name, index) => [name, value(index)]));
const numbered = (prefix: string, count: number): string[] => range(count).map((index) => `${prefix}${index}`);

const BOOL = { type: "bool" } as const;
const UNIT = { type: "float", min: 0, max: 1 } as const;
const SIZE = { type: "int", min: 16, max: 16384, log: true } as const;
const sizeAt = (unit: number): number => Math.round(16 * 1024 ** unit);
const placeOf = (size: number): number => Math.log(size / 16) / Math.log(1024);
/** 0 at the optimum, and levelling off at 1 far from it. */
const bowl = (gap: number, width: number): number => 1 - 1 / (1 + (gap / width) ** 2);
/** A place that is `low` to `high` away from `from`, on the side that has more room. */
const awayFrom = (random: Random, from: number, low: number, high: number): number =>
  from + (from < 0.5 ? 1 : -1) * between(random, low, high);

/** Of 30 flags, 5 help, 11 hurt and the rest do next to nothing. Some pairs interact, and two pairs crash. */
function flags(random: Random): TuningProblem {
  const names = random.shuffled(numbered("flag", 30));
  const root = { ...named(names, () => random.chance(0.3)), level: "O2" };
  const effects = range(30).map((i) =>
    i < 5 ? between(random, -0.05, -0.01) : i < 16 ? between(random, 0.02, 0.15) : between(random, -0.002, 0.004),
  );
  const pairs = range(10).map((i) => ({
    of: [random.int(0, 4), random.int(5, 29)],
    effect: i < 4 ? between(random, -0.06, -0.02) : between(random, 0.02, 0.08),
  }));
  const levels = { O1: 0.3, O2: 0, O3: between(random, -0.04, 0.02), Os: 0.15 };
  return {
    genes: { ...named(names, () => BOOL), level: { type: "choice", values: Object.keys(levels) } },
    root,
    noise: 0.005,
    objectives: (values) => {
      const flipped = names.map((name) => values[name] !== root[name]);
      if ((flipped[14] && flipped[20]) || (flipped[15] && flipped[21])) return null;
      const alone = sum(effects.filter((_, i) => flipped[i]));
      const together = sum(pairs.filter(({ of }) => of.every((i) => flipped[i])).map(({ effect }) => effect));
      return [Math.exp(alone + together + levels[values.level])];
    },
  };
}

/** Of 24 sizes, 4 are set wrongly, 8 are right and hurt when moved far, and 12 do nothing. Too much memory crashes. */
function knobs(random: Random): TuningProblem {
  const names = random.shuffled(numbered("size", 24));
  const start = names.map(() => between(random, 0.25, 0.65));
  const best = start.map((place, i) => (i < 4 ? awayFrom(random, place, 0.15, 0.35) : place));
  const weights = names.map((_, i) => (i < 4 ? 0.4 / (i + 1) : i < 12 ? between(random, 0.05, 0.3) : 0));
  return {
    genes: named(names, () => SIZE),
    root: named(names, (i) => sizeAt(start[i])),
    noise: 0.01,
    objectives: (values) => {
      const gaps = names.map((name, i) => placeOf(values[name]) - best[i]);
      if (gaps[0] + gaps[4] + gaps[5] > 0.55) return null;
      gaps[1] += 0.4 * gaps[0];
      return [1 + sum(gaps.map((gap, i) => weights[i] * bowl(gap, i < 4 ? 0.25 : 0.45)))];
    },
  };
}

/** Four engines with three genes each, which nobody declares. The root's is well tuned; the best starts out worse. */
function engines(random: Random): TuningProblem {
  const kinds = random.shuffled(["a", "b", "c", "d"]);
  const floors = [0.97, 0.65, 0.88, 1.1];
  const own = kinds.map((kind) => numbered(kind, 3));
  const start = own.map((names) => names.map(() => between(random, 0.3, 0.7)));
  const best = start.map((places, k) => places.map((p) => awayFrom(random, p, k ? 0.15 : 0.02, k ? 0.35 : 0.08)));
  return {
    genes: { engine: { type: "choice", values: kinds.toSorted() }, ...named([...own.flat(), "x", "y"], () => UNIT) },
    root: { engine: kinds[0], ...named(own.flat(), (i) => start.flat()[i]), x: 0.5, y: 0.4 },
    objectives: (values) => {
      const k = kinds.indexOf(values.engine);
      const mistuned = sum(own[k].map((name, i) => 0.35 * bowl(values[name] - best[k][i], 0.3)));
      return [floors[k] + mistuned + 0.5 * (values.x - 0.55) ** 2];
    },
  };
}

/** Six numbers in a wide bowl, with ripples that give each several local optima. */
function ripples(random: Random): TuningProblem {
  const names = numbered("x", 6);
  const start = names.map(() => between(random, 0.3, 0.7));
  const best = start.map((place) => awayFrom(random, place, 0.05, 0.35));
  return {
    genes: named(names, () => UNIT),
    root: named(names, (i) => start[i]),
    objectives: (values) => {
      const gaps = names.map((name, i) => values[name] - best[i]);
      const coupled = gaps.map((gap, i) => gap + 0.3 * gaps[(i + 1) % 6]);
      return [1 + sum(coupled.map((gap) => 1.5 * gap * gap + 0.03 * (1 - Math.cos(8 * Math.PI * gap))))];
    },
  };
}

/** Time against size, over 14 flags and 4 limits. Most flags trade one for the other; a few are good or bad for both. */
function tradeOff(random: Random): TuningProblem {
  const [switches, limits] = [random.shuffled(numbered("flag", 14)), numbered("limit", 4)];
  const effects = range(14).map((i) => {
    const [a, b] = [between(random, 0.01, 0.07), between(random, 0.01, 0.07)];
    return i < 2 ? [-a, -b] : i < 5 ? [-a, b] : i < 7 ? [a, -b] : i < 12 ? [2 * a, 2 * b] : [0, 0];
  });
  const best = limits.map(() => between(random, 0.2, 0.8));
  return {
    genes: { ...named(switches, () => BOOL), ...named(limits, () => SIZE) },
    root: { ...named(switches, () => false), ...named(limits, () => sizeAt(0.5)) },
    noise: 0.005,
    objectives: (values) => {
      const places = limits.map((name) => placeOf(values[name]));
      if (values[switches[11]] && places[0] > 0.6) return null;
      const [time, size] = [0, 1].map((axis) => sum(effects.map((e, i) => (values[switches[i]] ? e[axis] : 0))));
      const mistuned = 0.15 * bowl(places[1] - best[1], 0.3) + 0.05 * bowl(places[2] - best[2], 0.3);
      return [Math.exp(time + mistuned - 0.2 * places[0]), Math.exp(size + 0.25 * places[0] ** 2)];
    },
  };
}

/** Of 40 passes, three chains of three pay more with each link, and only in order. 14 others hurt, and one crashes. */
function passes(random: Random): TuningProblem {
  const names = random.shuffled(numbered("pass", 40));
  const root = named(names, () => random.chance(0.5));
  const gains = range(9).map((i) => between(random, 0.01, 0.025) * (1 + (i % 3)));
  const costs = range(40).map((i) => (i >= 9 && i < 23 ? between(random, 0.01, 0.12) : between(random, 0, 0.003)));
  return {
    genes: named(names, () => BOOL),
    root,
    noise: 0.004,
    objectives: (values) => {
      const flipped = names.map((name) => values[name] !== root[name]);
      if (flipped[39]) return null;
      const linked = gains.filter((_, i) => flipped.slice(i - (i % 3), i + 1).every(Boolean));
      return [Math.exp(sum(costs.filter((_, i) => flipped[i])) - sum(linked))];
    },
  };
}

/** 18 settings of all types. A larger cache pays right up to a crash, and two sizes must keep a ratio. */
function server(random: Random): TuningProblem {
  const [sizes, switches] = [random.shuffled(numbered("size", 10)), random.shuffled(numbered("switch", 6))];
  const start = sizes.map(() => between(random, 0.25, 0.5));
  const [cliff, ratio] = [between(random, 0.7, 0.85), between(random, -0.25, 0.25)];
  const policies = named(random.shuffled(["lru", "lfu", "fifo", "random"]), (i) => [0, -0.06, 0.1, 0.25][i]);
  const threads = random.int(6, 20);
  return {
    genes: {
      ...named(sizes, () => SIZE),
      ...named(switches, () => BOOL),
      policy: { type: "choice", values: Object.keys(policies).sort() },
      threads: { type: "int", min: 1, max: 32 },
    },
    root: {
      ...named(sizes, (i) => sizeAt(start[i])),
      ...named(switches, () => true),
      policy: Object.keys(policies)[0],
      threads: 4,
    },
    noise: 0.02,
    objectives: (values) => {
      const moves = sizes.map((name, i) => placeOf(values[name]) - start[i]);
      if (start[0] + moves[0] + Math.max(0, moves[3]) / 2 > cliff) return null;
      const off = sum([-0.05, 0.2, 0.1, 0.04].filter((_, i) => !values[switches[i]]));
      const starved = sum(moves.slice(3, 6).map((move) => 2 * Math.min(0, move + 0.05) ** 2));
      const contention = 0.1 * (values.threads / threads + threads / values.threads);
      const balance = 0.2 * bowl(moves[1] - moves[2] - ratio, 0.2);
      return [Math.exp(off + starved + contention + balance + policies[values.policy] - 0.5 * moves[0])];
    },
  };
}

/** Time against size. Each of three codecs has a level and two genes of its own, which are declared as such. */
function codecs(random: Random): TuningProblem {
  const kinds = random.shuffled(["a", "b", "c"]);
  const own = kinds.map((kind) => numbered(kind, 3));
  const best = own.map((_, k) => range(2).map(() => awayFrom(random, between(random, 0.45, 0.55), 0, k ? 0.35 : 0.1)));
  const offsets = [
    [0, 0],
    [-0.35, 0.02],
    [0.02, -0.25],
  ];
  return {
    genes: { codec: { type: "choice", values: kinds.toSorted() }, ...named([...own.flat(), "buffer"], () => UNIT) },
    conditions: named(own.flat(), (i) => ["codec", kinds[Math.floor(i / 3)]] as const),
    root: { codec: kinds[0], ...named([...own.flat(), "buffer"], () => 0.5) },
    objectives: (values) => {
      const k = kinds.indexOf(values.codec);
      const [level, first, second] = own[k].map((name) => values[name]);
      if (values.buffer < 0.15) return null;
      const [slow, loose] = [bowl(first - best[k][0], 0.25), bowl(second - best[k][1], 0.25)];
      return [
        Math.exp(offsets[k][0] + 0.6 * level + 0.4 * slow + 0.1 * loose + 0.3 * (values.buffer - 0.6) ** 2),
        Math.exp(offsets[k][1] + 0.4 * (1 - level) ** 2 + 0.3 * loose),
      ];
    },
  };
}

/** Five numbers with four wells of different depths, beside three that do nothing. The root is on a shallow well's side. */
function wells(random: Random): TuningProblem {
  const names = random.shuffled(numbered("x", 8));
  const centres = range(4).map(() => range(5).map(() => between(random, 0.15, 0.85)));
  const widths = centres.map((centre) => centre.map(() => between(random, 0.2, 0.5)));
  const depths = [0.3, 0.55, 0.4, 0.25];
  return {
    genes: named(names, () => UNIT),
    root: named(names, (i) => (i < 5 ? centres[0][i] + between(random, -0.15, 0.15) : 0.5)),
    objectives: (values) => {
      const distances = centres.map((centre, w) =>
        sum(centre.map((c, i) => ((values[names[i]] - c) / widths[w][i]) ** 2)),
      );
      return [Math.exp(-sum(distances.map((distance, w) => depths[w] * Math.exp(-distance))))];
    },
  };
}

/** Latency against cost, over 14 sizes: two buy speed, two are wasteful, and a queue that is too short crashes. */
function service(random: Random): TuningProblem {
  const names = random.shuffled(numbered("size", 14));
  const start = names.map(() => between(random, 0.35, 0.65));
  const slack = range(3).map(() => between(random, 0.1, 0.3));
  return {
    genes: named(names, () => SIZE),
    root: named(names, (i) => sizeAt(start[i])),
    noise: 0.015,
    objectives: (values) => {
      const moves = names.map((name, i) => placeOf(values[name]) - start[i]);
      if (moves[4] < moves[0] - 0.35) return null;
      const starved = sum([0, 1].map((i) => 4 * Math.min(0, moves[2 + i] + slack[i]) ** 2));
      const disturbed = sum(moves.slice(6, 9).map((move) => 0.2 * bowl(move, 0.35)));
      return [
        Math.exp(starved + disturbed + 0.2 * bowl(moves[5] - slack[2], 0.2) - 0.6 * moves[0] - 0.3 * moves[1]),
        0.2 + sum([0.3, 0.1, 0.25, 0.15].map((share, i) => share * Math.exp(2 * moves[i]))),
      ];
    },
  };
}

const SEEN = { flags, knobs, engines, ripples, "trade-off": tradeOff };
/** The search was not run on these until its design was final. */
const HELD_OUT = { passes, server, codecs, wells, service };

export const SEEN_PROBLEMS = Object.keys(SEEN);
export const TUNING_PROBLEMS = [...SEEN_PROBLEMS, ...Object.keys(HELD_OUT)];

export function tuningProblem(name: string, seed: number): TuningProblem {
  const make = { ...SEEN, ...HELD_OUT }[name];
  if (!make) throw new Error(`No problem is named ${name}. There are: ${TUNING_PROBLEMS.join(", ")}`);
  return make(new Random(seed, "instance", name));
}
