// Reads the records of a live system, and scores a genome from those near it.

export { bestRecorded } from "./best-recorded";
export { type Gathered, gatherRecords } from "./gather";
export { geneName, layoutOf } from "./layout";
export { type Evidence, measureFromRecords, RECORDS_FILE } from "./measure";
export { type Sample, sampleRecords } from "./sample";
export { createScorer, type Scorer } from "./score";
