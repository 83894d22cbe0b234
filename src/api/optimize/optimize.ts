// From a benchmark command to a branch: the one sequence that the command line and the editor share.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import {
  type Config,
  type Experiment,
  type Optimized,
  type OptimizePlan,
  type ProofOptions,
  ProofStopped,
  type Status,
  UserError,
} from "../../contract";
import { decodeText } from "../../host";
import {
  draftExperiment,
  proposeConfig,
  runDoctor,
  setBudget,
  suggestSetup,
  turnOffSandbox,
  type Wish,
  writeNewConfig,
} from "../../setup";
import { assertNotDetached } from "../../store";
import { loadExperiment, readExperiment } from "../../views";
import { finishExperiment } from "./finish";

/** Three rounds show how large the noise is, and the user is waiting to be asked. */
const DOCTOR_ROUNDS = 3;

/** What differs between the front ends. */
export interface OptimizeFrontEnd {
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
  readonly hasEditorModel: boolean;
  readonly processes: number | undefined;
  /** Shows the progress of `work`, and lets the user stop it. With `experiment`, the work needs its agents' keys. */
  step<T>(title: string, work: (options: ProofOptions) => Promise<T>, experiment?: Experiment): Promise<T>;
  /** Throws unless the user agrees. */
  approve(plan: OptimizePlan): Promise<void>;
  /** Starts or resumes the run, and waits for its end. */
  search(experiment: Experiment): Promise<Status>;
}

/** With a config at `configPath` it goes on from what that experiment has stored. */
export async function optimize(configPath: string, wish: Wish, frontEnd: OptimizeFrontEnd): Promise<Optimized> {
  return searchAndFinish(await prepareOptimize(configPath, wish, frontEnd), frontEnd);
}

/** The steps that need the user. When they are done, the config is written and the search may begin. */
export async function prepareOptimize(
  configPath: string,
  wish: Wish,
  frontEnd: Omit<OptimizeFrontEnd, "search" | "packageDir">,
): Promise<Experiment> {
  const { hasEditorModel, processes } = frontEnd;
  const saved = existsSync(configPath) ? await readSavedConfig(configPath, wish) : null;
  const text =
    saved === null
      ? await frontEnd.step("Working out the set-up", async (options) => {
          const command = wish.command ?? (await findBenchmark(dirname(configPath)));
          return proposeConfig(configPath, { ...wish, command }, options);
        })
      : setBudget(wish.sandbox === false ? turnOffSandbox(saved) : saved, { agentCalls: wish.calls });
  const experiment = await draftExperiment(configPath, text);
  assertNotDetached(experiment);
  const before = (await readExperiment(experiment)).status();

  if (saved === null || before.root === null) {
    const diagnosis = await frontEnd.step(
      "Checking the set-up and its noise",
      (options) => runDoctor(experiment, { ...options, hasEditorModel, processes, rounds: DOCTOR_ROUNDS }),
      experiment,
    );
    const error = diagnosis.findings.find(({ level }) => level === "error");
    if (error) {
      const byHand = saved === null ? " No config was written; `loreley init` writes one that you can edit." : "";
      const code = error.topic === "agents" ? "agent-unavailable" : "evaluation-failed";
      throw new UserError(error.problem, error.remedy + byHand, code);
    }
    await frontEnd.approve({ experiment, isNew: saved === null, diagnosis });
  }
  if (saved === null) await writeNewConfig(configPath, text);
  else if (text !== saved) await writeFile(configPath, text);
  return experiment;
}

/** The steps that need nobody. */
export async function searchAndFinish(
  experiment: Experiment,
  frontEnd: Pick<OptimizeFrontEnd, "search" | "step" | "packageDir">,
): Promise<Optimized> {
  const watch = await readExperiment(experiment);
  if (!hasSpent(watch.status(), experiment.config) && (await frontEnd.search(experiment)).state !== "finished") {
    throw new ProofStopped(
      "The search was stopped, and its results are kept.",
      "Optimize again to go on, or finish with the best so far.",
    );
  }
  const { packageDir } = frontEnd;
  const finish = (options: ProofOptions): Promise<Optimized> => finishExperiment(watch, { ...options, packageDir });
  return frontEnd.step("Proving the best candidate", finish, experiment);
}

async function readSavedConfig(configPath: string, wish: Wish): Promise<string> {
  assertSameWish(await loadExperiment(configPath), wish);
  return decodeText(await readFile(configPath)).text;
}

function hasSpent({ state, budget }: Status, config: Config): boolean {
  const limits = ["jobs", "agentCalls", "minutes", "usd"] as const;
  return state === "finished" && limits.every((limit) => budget[limit] === config.budget[limit]);
}

async function findBenchmark(dir: string): Promise<string> {
  const [command] = (await suggestSetup(dir, {})).command;
  if (command !== undefined) return command;
  throw new UserError(
    `No benchmark was found in ${dir}.`,
    'Name its command, as in `loreley optimize "npm run bench"`, or have one drafted with --draft --function NAME.',
    "bad-call",
  );
}

/** A config that exists is the user's. Running it in place of what they have just asked for would mislead them. */
function assertSameWish({ config, workspace }: Experiment, wish: Wish): void {
  const { evaluator, agents, challenger, search, goal } = config;
  const endsIn = (line: string | undefined, part: string): boolean => ` && ${line}`.endsWith(` && ${part}`);
  const isAmong = (wished: object, known: readonly object[]): boolean =>
    known.some((agent) => Object.entries(wished).every(([key, value]) => Reflect.get(agent, key) === value));
  const isMetric = search.objectives.some(({ name, direction }) =>
    [undefined, name, `${name}:${direction}`].includes(wish.metric),
  );
  const other = [
    wish.command !== undefined && !endsIn(evaluator.command, wish.command) && "benchmark",
    wish.check !== undefined && !endsIn(evaluator.check, wish.check) && "check",
    wish.agent !== undefined && !isAmong(wish.agent, agents) && "agent",
    wish.challenger !== undefined && !isAmong(wish.challenger, challenger ? [challenger] : []) && "challenger",
    wish.focus !== undefined && !goal?.includes(wish.focus) && "goal",
    !isMetric && "metric",
  ].find(Boolean);
  if (!other) return;
  throw new UserError(
    `${workspace.configPath} exists already, with another ${other}.`,
    "Run `loreley optimize` alone to use it as it is, edit it, or add an experiment with --config NAME.loreley.json.",
    "bad-call",
  );
}
