import { type Command, InvalidArgumentError } from "commander";
import {
  asRunning,
  type ExperimentWatch,
  explainMissingConfig,
  findConfig,
  findRunning,
  loadExperiment,
  readExperiment,
  resolveCandidate,
} from "../api";
import { type Experiment, type Status, UserError } from "../contract";
import { passedOverText, refutedText, shortHash } from "../present";
import { say } from "./output";

export interface CommonOptions {
  readonly config?: string;
  readonly json?: boolean;
}

/** A command that works on one experiment. */
export function experimentCommand(program: Command, nameAndArguments: string, description: string): Command {
  return program
    .command(nameAndArguments)
    .description(description)
    .option("--config <file>", "the experiment's config (default: the nearest loreley.json)")
    .option("--json", "print one JSON value");
}

let configPath: string | undefined;

export async function chosenExperiment({ config }: CommonOptions): Promise<Experiment> {
  try {
    configPath = findConfig(process.cwd(), config);
  } catch (error) {
    const isMissing = error instanceof UserError && error.code === "no-config";
    throw (isMissing && (await explainMissingConfig(process.cwd(), config))) || error;
  }
  return loadExperiment(configPath);
}

/** For commands that look at a run or steer it, which must work whatever has become of its config. */
export async function runningExperiment(options: CommonOptions): Promise<Experiment> {
  try {
    return await asRunning(await chosenExperiment(options));
  } catch (error) {
    if (!(error instanceof UserError) || error.code === "bad-call") throw error;
    const running = await findRunning(process.cwd(), configPath ?? options.config);
    if (!running) throw error;
    say(`warning: ${error.problem}\nThe run keeps the config with which it started.`);
    return running;
  }
}

export async function runningWatch(options: CommonOptions): Promise<ExperimentWatch> {
  return readExperiment(await runningExperiment(options));
}

/** The config that this call works on, once it has been found. */
export function chosenConfigPath(): string | undefined {
  return configPath;
}

export async function chosenWatch(options: CommonOptions): Promise<ExperimentWatch> {
  return readExperiment(await chosenExperiment(options));
}

/** The commit that an argument names. For "best", standard error tells who was passed over. */
export async function chosenCommit(watch: ExperimentWatch, revision: string): Promise<string> {
  const commit = await resolveCandidate(watch, revision);
  if (revision === "best") sayPassedOver(watch.status());
  return commit;
}

/** The same for a commit that goes into the user's code. One that was refuted is handed over only by its hash. */
export async function takenCommit(watch: ExperimentWatch, revision: string): Promise<string> {
  const commit = await chosenCommit(watch, revision);
  const refutation = watch.refutation(commit);
  if (!refutation) return commit;
  if (revision === "shrunk") {
    const remedy = "Run `loreley shrink best` for a new patch. To take this one all the same, name its hash.";
    throw new UserError(`The shrunk commit ${refutedText(commit, refutation)}`, remedy, "no-gain");
  }
  say(`warning: ${refutedText(commit, refutation)}`);
  return commit;
}

export function sayPassedOver({ passedOver, best, root }: Status): void {
  if (passedOver.length === 0) return;
  const next =
    best && best.commit !== root ? `The best is now ${shortHash(best.commit)}.` : "No other candidate beats the root.";
  say(`${passedOverText(passedOver)} ${next}`);
}

/** A parser for an option or an argument. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}
