// What comes before a run: proposing and writing a config, examples and templates, and the doctor's checks.

export { newConfigPath } from "./config-path";
export { DEFAULT_DOCTOR_ROUNDS, runDoctor } from "./doctor/doctor";
export { addGene, setBudget, succeedExperiment, turnOffSandbox } from "./edit-config";
export { createExample, isVacant, listExamples } from "./examples";
export { findRootGeneFaults, pinnedRootLacksGene } from "./genes/faults";
export { suggestGeneFiles } from "./genes/files";
export { type GeneProposal, proposeGene, proposeGenesIn } from "./genes/propose";
export { type ValuesQuestion, valuesQuestion } from "./genes/question";
export { migrateEnvFile } from "./migrate";
export {
  type Answers,
  type ChosenObjective,
  leftToFillIn,
  refuseExistingConfig,
  renderConfig,
  writeNewConfig,
} from "./new-config";
export { draftExperiment, findTests, proposeConfig, proposeEvaluator, type Wish } from "./optimize/propose-config";
export { preflight } from "./preflight";
export { findUncommittedPrograms } from "./programs";
export { proposeProtected } from "./protected-paths";
export { guessObjective, type Suggestions, suggestCommandFor, suggestSetup } from "./suggestions";
export { createTemplate, listTemplates } from "./templates";
export { type FoundMetric, guessDirection, runTrial } from "./trial-run";
