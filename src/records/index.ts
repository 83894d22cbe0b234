// Reads the records of a live system, and scores a genome from those near it.

export { bestRecorded } from "./best-recorded";
export { gatherRecords } from "./gather";
export { goalOf, knownMetricsOfArm, type Ranges, rangesOf } from "./goal";
export { geneName, layoutOf, plainName } from "./layout";
export { measureFromRecords, saveEvidence } from "./measure";
export { type Sample, sampleRecords } from "./sample";
export { createScorer, type Evidence, type Scorer } from "./score";
export { MAX_TRIALS, planTrials } from "./trials/plan";
