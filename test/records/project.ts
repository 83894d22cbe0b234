import { makeRepository } from "../support/repository";

/** A small experiment on records. `rows` gives the CSV in which quality peaks at `peak`, for levels up to `last`. */
export const LEVELS = {
  files: { "config.json": '{ "level": 2 }\n' },
  config: {
    objectives: [{ name: "quality", direction: "max" }],
    evaluator: { records: { file: "records.csv", radius: 0, minSupport: 1, neighbors: 1 } },
    genes: { "config.json": { level: { type: "int", min: 0, max: 9 } } },
    strategy: "generational",
    generational: { population: 8, mutationRate: 1, plateau: { generations: 30 } },
  },
  rows: (peak, last = 9) =>
    [
      "level,quality",
      ...Array.from({ length: last + 1 }, (_, level) => `${level},${20 - Math.abs(level - peak)}`),
    ].join("\n"),
};

export function levelsRepository(config = {}, rows = LEVELS.rows(7)) {
  return makeRepository({ ...LEVELS.files, "records.csv": rows }, { ...LEVELS.config, ...config });
}
