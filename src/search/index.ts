// The method, with no input, output, clock or global randomness: how candidates stand, the fronts and grids that
// follow from that, the strategies and operators that choose the next job, and the statistics.

export { type AxisSample, describeAxes } from "./archive/axes";
export type { ArchiveChange, Elite, IslandState, StoredIsland } from "./archive/island-state";
export { locate } from "./archive/locate";
export { rebuildIslands } from "./archive/rebuild";
export { at, clamp, mean, median, sum } from "./arrays";
export { chooseArm } from "./bandit";
export { createStrategy } from "./create-strategy";
export { readPopulation } from "./generational/population";
export { type IslandProgress, readProgress } from "./generational/progress";
export { genomeKey } from "./genes/encode";
export { fromLeaves, type Leaf, type LeafGene, toLeaves } from "./genes/leaves";
export { mutateValue, randomValue } from "./genes/operators";
export type {
  FlagsGene,
  Gene,
  GeneSlot,
  GeneSpace,
  GeneValue,
  Genome,
  Graph,
  ListGene,
  MapGene,
  NumberGene,
  Scalar,
  ScalarGene,
} from "./genes/types";
export { asList, entryOf } from "./genes/values";
export { hashText } from "./hash";
export { hypervolume } from "./hypervolume";
export {
  type Constraint,
  type Direction,
  fingerprint,
  fromScores,
  type Metrics,
  metricOf,
  type Objective,
  toScores,
  violation,
} from "./objectives";
export { compareCommits, covers, crowdingDistances, dominates, nonDominated, type Scores } from "./pareto";
export { deriveSeed, Random } from "./random";
export type { ArchiveSettings, GenerationalSettings, Measure, SearchSettings } from "./settings";
export { combineMeasurements } from "./standings/combine";
export { findImplausibleJump, isNoisy, judgeMeasurement, type Measurement } from "./standings/judge";
export {
  compareInPairs,
  DEFAULT_MAX_ROUNDS,
  type Design,
  detectableGain,
  effectOf,
  fewestRounds,
  planLooks,
} from "./statistics/comparison";
export { minimize } from "./statistics/delta-debugging";
export { differencesOf, measurePair, type Pair, valuesOf } from "./statistics/pairs";
export { pseudoMedian } from "./statistics/signed-rank";
export { deviationOf } from "./statistics/spread";
export { isAsGood, PILOT_PAIRS, type Tolerance, toleranceOf } from "./statistics/tolerance";
export type { Answer, SearchHistory, Strategy } from "./strategy";
export { type Candidate, type Outcome, type Plan, ROOT_ORDINAL, type Variation } from "./trial";
