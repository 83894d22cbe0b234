// Serves configurations to a live system as arms, and counts the outcomes that it reports.

export { experimentOfDecision } from "./decisions";
export { type Individual, readIndividuals, toConfiguration } from "./population";
export { scoreConfiguration } from "./scoring";
export { ServedExperiment, type ServeOptions } from "./served";
export { loadWorkspace } from "./workspace";
