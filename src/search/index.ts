// The method, with no input, output, clock or global randomness: how candidates stand, the fronts and grids that
// follow from that, the strategies and operators that choose the next job, and the statistics.

export { type AxisSample, describeAxes } from "./archive/axes";
export { groupByCell } from "./archive/grid";
export type { ArchiveChange, Elite, IslandState, StoredIsland } from "./archive/island-state";
export { locate } from "./archive/locate";
export { rebuildIslands } from "./archive/rebuild";
export { at, clamp, highest, mean, median, sum, thinned } from "./arrays";
export { createStrategy } from "./create-strategy";
export { editsAfter, hasRun } from "./edits/combinations";
export { compose } from "./edits/compose";
export { contrast, type Difference, type Effects, fitEffects, varianceOf } from "./edits/regression";
export { Front } from "./front";
export { readPopulation } from "./generational/population";
export { type IslandProgress, readProgress } from "./generational/progress";
export type { GenerationReport, Population } from "./generational/saved";
export { type ValueChange, valueChanges, withChanges } from "./genes/changes";
export { genomeKey } from "./genes/encode";
export { ConditionFault, compileCondition } from "./genes/expression";
export { fromLeaves, type Leaf, type LeafGene, toLeaves } from "./genes/leaves";
export { findExcluded, placeIn } from "./genes/limits";
export { toUnit } from "./genes/numbers";
export { mutateValue, randomValue } from "./genes/operators";
export { GeneRules } from "./genes/rules";
export { carriedGenome, type NamedValues, namedGenome } from "./genes/starts";
export type {
  ChoiceGene,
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
export { freshInputSeed, searchInputSeed } from "./input-seeds";
export {
  CONTINUED,
  CONTINUED_JOBS,
  continuedCandidates,
  PINNED,
  pinnedCandidates,
  VARIATIONS_PER_PINNED,
} from "./map-elites/chosen-bases";
export {
  type Constraint,
  type Direction,
  fingerprint,
  fromScores,
  type Metrics,
  metricOf,
  type Objective,
  significant,
  toScores,
  violation,
} from "./objectives";
export { CHALLENGE } from "./operators/challenge";
export type { OperatorCounts } from "./operators/choice";
export { dueMend, mendsOf } from "./operators/mend";
export { makesAnEdit, mergesOf, rivalsOf } from "./operators/merge";
export { traitsOf } from "./operators/traits";
export { dominates, type Scores } from "./pareto";
export { deriveSeed, Random } from "./random";
export { fitScreen } from "./screening/fit-screen";
export { hasDrifted, losesScreen, predictFull, type ScreenRule, STEADY_RUNS } from "./screening/screen-rule";
export { isAllowed } from "./serving/allowed";
export { type ArmOutcome, type Belief, Beliefs, type ServedArm } from "./serving/beliefs";
export {
  breaksLimit,
  estimateFormula,
  exactly,
  type Formula,
  type Goal,
  type Limit,
  type MeanEstimate,
  SUCCESS,
} from "./serving/goal";
export { Sampler } from "./serving/sampler";
export type { ArchiveSettings, GenerationalSettings, Measure, SearchSettings } from "./settings";
export { combineMeasurements } from "./standings/combine";
export {
  BANNED,
  type CandidateFact,
  type Check,
  type Clash,
  type EditFact,
  type Facts,
  type MeasurementFact,
  NO_FACTS,
  PROBE,
  STRUCK_OUT,
  type Terms,
} from "./standings/facts";
export {
  assuredScore,
  findImplausibleJump,
  judgeMeasurement,
  type Measurement,
  type RecordedEvidence,
  varies,
} from "./standings/judge";
export { byScores, Standings, toCandidate } from "./standings/standings";
export { addValue, changeBetween, findChange, type Moments, momentsOf, scatterOf } from "./statistics/change";
export {
  type Compared,
  type ComparisonRules,
  comparePairs,
  DEFAULT_MAX_ROUNDS,
  type Design,
  detectableGain,
  effectOf,
  fewestRounds,
  planLooks,
} from "./statistics/comparison";
export { minimize } from "./statistics/delta-debugging";
export { estimateChange } from "./statistics/paired-change";
export { type Pair, valuesOf } from "./statistics/pairs";
export { estimateShift } from "./statistics/signed-rank";
export { deviationOf, isConstant } from "./statistics/spread";
export { isClear, isWithin, type Loss, Tolerance } from "./statistics/tolerance";
export type { Answer, Question, SearchHistory, Strategy } from "./strategy";
export { dot, factorise, rowStart, solveLower } from "./surrogate/cholesky";
export { type Evaluated, type LeafEffect, MIN_EVALUATED, weighLeaves } from "./surrogate/importance";
export { type Candidate, type Outcome, type Plan, ROOT_ORDINAL, type Variation } from "./trial";
