import {
  type Diagnosis,
  type Experiment,
  type Finding,
  type ProofOptions,
  type Topic,
  UserError,
  warning,
} from "../../contract";
import {
  assertSameCopies,
  CommitFailed,
  checkOutwardLinks,
  fingerprintCopies,
  outlineJudges,
  type Sabotage,
  sortRootFiles,
  type TrialCheckout,
  withTrialCheckout,
} from "../../evaluation";
import { resolveRoot } from "../../git";
import { defaultProcesses } from "../../host";
import { namePaths } from "../../present";
import { checkRecords } from "../../scheduler";
import { assertResumable } from "../../store";
import { readExperiment } from "../../views";
import { type Check, quickChecks } from "../preflight";
import { checkScreen, checkTime, estimateRun, measureBaseline } from "./baseline";
import { breakageChecks, checkScope } from "./own-code";
import { checkSameOutput } from "./same-output";

export const DEFAULT_DOCTOR_ROUNDS = 5;

export interface DoctorOptions extends ProofOptions {
  readonly hasEditorModel?: boolean | undefined;
  /** Those of the run whose time is estimated. */
  readonly processes?: number | undefined;
  /** How often the root is measured. */
  readonly rounds?: number | undefined;
}

/** A diagnosis while it is made. */
interface Notes {
  readonly findings: Finding[];
  readonly passed: string[];
  metrics: Diagnosis["metrics"];
  units: Diagnosis["units"];
  noise: Diagnosis["noise"];
  estimate: Diagnosis["estimate"];
}

/** Checks an experiment's set-up, before or after its first run. It calls no agent and stores nothing. */
export async function runDoctor(experiment: Experiment, options: DoctorOptions = {}): Promise<Diagnosis> {
  const notes: Notes = { findings: [], passed: [], metrics: {}, units: {}, noise: {}, estimate: null };
  await noteErrors(notes, "config", () => examine(experiment, options, notes));
  options.signal?.throwIfAborted();
  return { ok: notes.findings.every(({ level }) => level !== "error"), ...notes };
}

async function examine(experiment: Experiment, options: DoctorOptions, notes: Notes): Promise<void> {
  const { config } = experiment;
  const { env = {}, hasEditorModel = false, processes = defaultProcesses(config) } = options;
  const say = options.onProgress ?? (() => {});
  say("Checking git, the config, agents, genes and the disk");
  const { state } = await readExperiment(experiment);
  const root = await resolveRoot(experiment, state.header.experiment);
  await noteErrors(notes, "config", async () => assertResumable(state, config));
  for (const check of quickChecks(experiment, root, {
    processes,
    env,
    hasEditorModel,
    usesAgents: true,
    listsEveryFault: true,
  })) {
    await note(notes, check);
  }
  const needed = config.evaluator.records ? ["git", "genes"] : ["git"];
  if (notes.findings.some(({ topic, level }) => needed.includes(topic) && level === "error")) return;

  if (config.evaluator.records)
    return noteErrors(notes, "evaluator", () => examineRecords(experiment, root, options, notes));

  notes.findings.push(...(await checkOutwardLinks(experiment.workspace, root)));
  const { experiment: stored, copies } = state.header;
  if (stored && copies) {
    const { hashes } = await fingerprintCopies(experiment, root);
    await noteErrors(notes, "evaluator", async () => assertSameCopies(copies, hashes));
  }
  const files = await sortRootFiles(experiment, root);
  if (config.agents.length > 0) {
    const kept = files.judges.length > 0 ? `: ${namePaths(outlineJudges(files))}` : "";
    const passed = `Agents cannot change the evaluator's own files${kept}.`;
    await note(notes, { topic: "evaluator", passed, run: async () => checkScope(files) });
  }
  const evaluate = async (checkout: TrialCheckout): Promise<void> => {
    const baseline = await measureBaseline(config, checkout, {
      root,
      rounds: options.rounds ?? DEFAULT_DOCTOR_ROUNDS,
      say,
    });
    notes.passed.push("The root can be evaluated in a fresh checkout.");
    notes.metrics = baseline.metrics;
    notes.units = baseline.units;
    notes.noise = baseline.noise;
    notes.estimate = estimateRun(config, baseline, processes, state.jobs.filter(({ ingestion }) => ingestion).length);
    notes.findings.push(...baseline.findings, ...checkTime(config, notes.estimate));
    if (config.evaluator.screen !== undefined) {
      const run = (): Promise<Finding[]> => checkScreen(config, checkout, baseline);
      await note(notes, { topic: "evaluator", passed: "The screen reports every objective.", run });
    }
    const { holdout, sameOutput } = config.evaluator;
    if (holdout !== undefined) {
      say("Measuring the root on the holdout");
      await note(notes, {
        topic: "evaluator",
        passed: "The holdout reports every objective.",
        run: () => checkHoldout(checkout, holdout),
      });
    }
    if (sameOutput !== undefined) {
      say("Comparing the root's output with itself");
      const targets = files.code.length > 0 ? files.code : files.genes;
      await note(notes, {
        topic: "evaluator",
        passed: '"evaluator.sameOutput" repeats itself, follows its seed and notices broken code.',
        run: () => checkSameOutput({ experiment, root, checkout }, sameOutput, targets),
      });
    }
    say("Breaking the code in a scratch checkout, to see whether the evaluator notices");
    const withSecond: Sabotage["withSecond"] = (use) => withTrialCheckout(experiment, options, 1, use);
    for (const check of breakageChecks({ experiment, root, checkout, noise: baseline.noise, withSecond }, files))
      await note(notes, check);
  };
  await noteErrors(notes, "evaluator", () => withTrialCheckout(experiment, options, 0, evaluate));
}

async function checkHoldout(checkout: TrialCheckout, holdout: string): Promise<Finding[]> {
  try {
    await checkout.measure(holdout);
    return [];
  } catch (error) {
    if (!(error instanceof CommitFailed)) throw error;
    const problem = `"evaluator.holdout" does not work on the root: ${error.failure.detail}`;
    return [
      { topic: "evaluator", level: "error", problem, remedy: "Make it report every objective, or verify will fail." },
    ];
  }
}

/** Records have no noise to measure and no command to deceive. */
async function examineRecords(
  experiment: Experiment,
  root: string,
  options: DoctorOptions,
  notes: Notes,
): Promise<void> {
  const { summary, warnings } = await checkRecords(experiment, root, options.env ?? {});
  notes.passed.push(`The records can score the root: ${summary}.`);
  const remedy = 'If that is not expected, check the sources and columns in "evaluator.records".';
  notes.findings.push(...warnings.map((problem) => warning("evaluator", problem, remedy)));
  await withTrialCheckout(experiment, options, 0, (checkout) => checkout.prepare(root));
}

function note(notes: Notes, { topic, passed, run }: Check): Promise<void> {
  return noteErrors(notes, topic, async () => {
    const findings = await run();
    notes.findings.push(...findings);
    if (passed && findings.length === 0) notes.passed.push(passed);
  });
}

async function noteErrors({ findings }: Notes, topic: Topic, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    findings.push({ topic, level: "error", problem: error.problem, remedy: error.remedy });
  }
}
