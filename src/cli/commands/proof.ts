import { type Command, Option } from "commander";
import {
  DEFAULT_DOCTOR_ROUNDS,
  DEFAULT_MAX_EVALUATIONS,
  DEFAULT_MAX_ROUNDS,
  MAX_PROCESSES,
  MAX_ROUNDS,
  runDoctor,
  shrinkCommit,
  VerifyStopped,
  verifyCommits,
  writePage,
  writeReport,
} from "../../api";
import { type ProofOptions, ProofStopped, UserError } from "../../contract";
import { diagnosisText, shortHash, shrunkText, verificationsText } from "../../present";
import {
  type CommonOptions,
  chosenCommit,
  chosenExperiment,
  chosenWatch,
  experimentCommand,
  sayPassedOver,
  wholeNumber,
} from "../command";
import { FailureWithResult } from "../failure";
import { print, printResult, say } from "../output";
import { COMMIT_HELP } from "./candidates";

/** A fast evaluator would otherwise print hundreds of lines. */
const PROGRESS_INTERVAL_MS = 1000;

export function addDoctorCommand(program: Command): void {
  experimentCommand(program, "doctor", "check the set-up, the evaluator and its noise before a run")
    .option("--rounds <n>", "how often to measure the root", wholeNumber(2, 100), DEFAULT_DOCTOR_ROUNDS)
    .option("--processes <n>", "the worker processes to estimate the run's time for", wholeNumber(1, MAX_PROCESSES))
    .action(async (options: CommonOptions & { rounds: number; processes?: number }) => {
      const { rounds, processes } = options;
      const experiment = await chosenExperiment(options);
      const diagnosis = await interruptible((proof) => runDoctor(experiment, { ...proof, rounds, processes }));
      printResult(options, diagnosis, diagnosisText);
      if (!diagnosis.ok) process.exitCode = 1;
    });
}

export function addProofCommands(program: Command, packageDir: string): void {
  experimentCommand(program, "verify", "measure candidates against the root again, and say whether the gain is real")
    .argument("[commit...]", `${COMMIT_HELP} (default: up to five members of the front)`)
    .option(
      "--max-rounds <n>",
      "the most pairs to measure for a commit",
      wholeNumber(1, MAX_ROUNDS),
      DEFAULT_MAX_ROUNDS,
    )
    .addOption(
      new Option("--rounds <n>", "under noise, measure exactly this many pairs")
        .argParser(wholeNumber(1, MAX_ROUNDS))
        .conflicts("maxRounds"),
    )
    .action(async (revisions: string[], options: CommonOptions & { maxRounds: number; rounds?: number }) => {
      const { maxRounds, rounds } = options;
      const watch = await chosenWatch(options);
      const commits: string[] = [];
      for (const revision of revisions) commits.push(await chosenCommit(watch, revision));
      const formerBest = watch.status().best?.commit;
      const verifying = interruptible((proof) => verifyCommits(watch, commits, { ...proof, maxRounds, rounds }));
      const results = await verifying.catch((error: unknown) => {
        if (!(error instanceof VerifyStopped) || error.verifications.length === 0) throw error;
        if (!options.json) print(verificationsText(error.verifications));
        throw new FailureWithResult(error, { verifications: error.verifications });
      });
      printResult(options, results, verificationsText);
      await watch.refresh();
      const status = watch.status();
      if (status.passedOver.some(({ commit }) => commit === formerBest)) sayPassedOver(status);
      if (results.some(({ verdict }) => verdict === "failed")) process.exitCode = 1;
    });

  experimentCommand(
    program,
    "shrink",
    "cut a candidate down to the edits and hunks that matter, as one commit on the root",
  )
    .argument("<commit>", COMMIT_HELP)
    .option("--max-evaluations <n>", "the budget of evaluations", wholeNumber(1), DEFAULT_MAX_EVALUATIONS)
    .action(async (revision: string, options: CommonOptions & { maxEvaluations: number }) => {
      const { maxEvaluations } = options;
      const watch = await chosenWatch(options);
      const commit = await chosenCommit(watch, revision);
      const shrunk = await interruptible((proof) => shrinkCommit(watch, commit, { ...proof, maxEvaluations }));
      const hash = shortHash(shrunk.commit);
      const next = `Next: \`loreley verify ${hash}\`, then \`loreley report ${hash}\` and \`loreley branch ${hash}\`.`;
      printResult(options, shrunk, () => `${shrunkText(shrunk)}\n\n${next}`);
      if (shrunk.isStopped) process.exitCode = 1;
    });

  experimentCommand(program, "report", "describe a candidate in Markdown, for a pull request")
    .argument("[commit]", `${COMMIT_HELP} (default: the best that verify has not refuted)`)
    .option("--html <file>", "write the dashboard with the verdict, the checks and the diff, as one file to share")
    .action(async (revision: string | undefined, options: CommonOptions & { html?: string }) => {
      const watch = await chosenWatch(options);
      if (options.html !== undefined) {
        const commit = revision === undefined ? null : await chosenCommit(watch, revision);
        const page = await writePage(watch, options.html, { packageDir, commit });
        return printResult(options, page, ({ html }) => `Wrote ${html}`);
      }
      const commit = await chosenCommit(watch, revision ?? "best");
      const report = await writeReport(watch, revision === undefined ? null : commit);
      printResult(options, report, ({ markdown }) => markdown);
    });
}

/** Ctrl-C ends the evaluator and removes the checkouts. */
export async function interruptible<T>(
  work: (options: ProofOptions) => Promise<T>,
  progressIntervalMs: number = PROGRESS_INTERVAL_MS,
): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  const interrupt = (): void =>
    controller.abort(
      new UserError("Interrupted.", "Your checkout is unchanged. Run the command again.", "interrupted"),
    );
  let [lastSaid, lastSaidAt] = ["", 0];
  const onProgress = (message: string): void => {
    if (performance.now() - lastSaidAt < progressIntervalMs && isSameStep(message, lastSaid)) return;
    [lastSaid, lastSaidAt] = [message, performance.now()];
    say(message);
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    return await work({ signal, onProgress });
  } catch (error) {
    // The terminal interrupts git as well, whose complaint would only confuse.
    throw signal.aborted && !(error instanceof ProofStopped) ? signal.reason : error;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}

export function isSameStep(message: string, other: string): boolean {
  const step = (text: string): string => text.replace(/[,:].*|\d+/g, "");
  return step(message) === step(other);
}
