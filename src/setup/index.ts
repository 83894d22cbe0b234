// What comes before a run: proposing and writing a config, examples and templates, and the doctor's checks.

export { newConfigPath } from "./config-path";
export { DEFAULT_DOCTOR_ROUNDS, runDoctor } from "./doctor/doctor";
export { addGene, setBudget, turnOffSandbox } from "./edit-config";
export { createExample, isVacant, listExamples } from "./examples";
export { findRootGeneFaults } from "./gene-faults";
export { migrateEnvFile } from "./migrate";
export {
  type Answers,
  type ChosenObjective,
  leftToFillIn,
  refuseExistingConfig,
  renderConfig,
  writeNewConfig,
} from "./new-config";
export { preflight } from "./preflight";
export { findUncommittedPrograms } from "./programs";
export { proposeGene } from "./propose-gene";
export { proposeProtected } from "./protected-paths";
export { guessObjective, type Suggestions, suggestSetup } from "./suggestions";
export { createTemplate, listTemplates } from "./templates";
export { type FoundMetric, guessDirection, runTrial } from "./trial-run";
