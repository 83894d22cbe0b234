// Runs an experiment: asks the strategy for jobs, leases them to a fleet, and ingests their results in order.

export { assertRootMeasured, baselineJob } from "./baseline";
export type { Notice } from "./parts";
export { type Results, rebuildFrom } from "./rebuild-from";
export { checkRecords, prepareRecords } from "./records-evolution";
export { Scheduler } from "./scheduler";
export { systemClock } from "./system-clock";
