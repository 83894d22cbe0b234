// Tools that set up a search, start it and steer it.
import { once } from "node:events";
import * as z from "zod";
import {
  MAX_HINT_LENGTH,
  MAX_PROCESSES,
  newConfigPath,
  prepareOptimize,
  refuseExistingConfig,
  startDetached,
  submitRequest,
} from "../api";
import { COMMAND_LINE_TYPES, ProofStopped } from "../contract";
import { planText } from "../present";
import {
  answer,
  chosenExperiment,
  configArgument,
  RUNS_COMMANDS,
  runningExperiment,
  STEERS,
  type ToolContext,
  words,
} from "./tool";

/** Long enough to hand the run over, even if the chat ends right after, and to answer with the quick refusals. */
const START_WAIT_MS = 5000;

export function addRunTools(context: ToolContext): void {
  const { server, tasks } = context;

  server.registerTool(
    "set_up",
    {
      title: "Set up an experiment",
      description:
        "Writes a loreley.json for a benchmark. It works out the set-up, the tests and the metric, runs them on the last commit, and measures the noise. It calls no agent and starts no search. Call wait for the plan, with its time and cost.",
      inputSchema: z.strictObject({
        command: words
          .optional()
          .describe("The benchmark's shell command. Its files must be committed. Default: the project's own."),
        check: words.optional().describe("A command that fails when the code is wrong. Default: the project's tests."),
        metric: words.optional().describe("NAME, NAME:min or NAME:max. Default: the likeliest that it reports."),
        focus: words.optional().describe("The function to concentrate on."),
        agent: z
          .enum([...COMMAND_LINE_TYPES, "vscode"])
          .optional()
          .describe(
            'Who edits in a search. Default: the first command line that is installed. With none, choose "vscode": measure then works, and the user starts a search in VS Code.',
          ),
        calls: z.int().min(1).max(100_000).optional().describe("The search's budget of agent calls. Default: 24."),
        config: words.optional().describe("The file to write. Default: loreley.json in the project's folder."),
      }),
      annotations: RUNS_COMMANDS,
    },
    async ({ config = context.config, agent, ...wish }) => {
      const configPath = await newConfigPath(process.cwd(), undefined, config);
      refuseExistingConfig(configPath);
      const chosen = {
        ...wish,
        agent: agent && { type: agent },
        sandbox: context.sandbox ? undefined : (false as const),
      };
      return tasks.start("set_up", async (options) => {
        let plan = "";
        await prepareOptimize(configPath, chosen, {
          hasEditorModel: agent === "vscode",
          processes: undefined,
          step: (_title, work) => work(options),
          // Writing a config spends nothing. The user decides at `start`.
          async approve(proposed) {
            plan = planText(proposed);
          },
        });
        return answer(
          `Wrote ${configPath}.`,
          plan,
          "The time and cost are those of a search: show them to the user before you call start. measure calls no agent.",
        );
      });
    },
  );

  server.registerTool(
    "start",
    {
      title: "Start the search",
      description:
        "Starts or resumes the search in a process of its own, which outlives this chat. It calls paid agents up to the config's budget and can take hours, so ask the user first. It changes none of their files. Follow it with status.",
      inputSchema: z.strictObject({
        maxJobs: z.int().min(0).optional().describe('The total budget of jobs, in place of "budget.jobs".'),
        processes: z.int().min(1).max(MAX_PROCESSES).optional().describe("How many jobs run at once."),
        config: configArgument,
      }),
      annotations: RUNS_COMMANDS,
    },
    async ({ config, ...limits }) => {
      const experiment = await chosenExperiment(context, config);
      tasks.start("start", async ({ signal, onProgress }) => {
        onProgress?.("Measuring the root");
        const warnings: string[] = [];
        const starting = startDetached(experiment, {
          ...limits,
          packageDir: context.packageDir,
          onNotice: ({ kind, message }) => kind === "warning" && warnings.push(`Warning: ${message}`),
        });
        await Promise.race([starting, once(signal, "abort")]);
        if (signal.aborted) throw new ProofStopped("The search goes on starting.", "Call stop to end it.");
        return answer("The search is running, and outlives this chat. Call status to follow it.", ...warnings);
      });
      return tasks.wait(undefined, START_WAIT_MS);
    },
  );

  server.registerTool(
    "hint",
    {
      title: "Give the search a hint",
      description:
        "Adds advice to the next prompts of the search's agents. With no run going, it is kept for the next.",
      inputSchema: z.strictObject({ text: words.max(MAX_HINT_LENGTH), config: configArgument }),
      annotations: STEERS,
    },
    async ({ text, config }) => {
      const { isRunning } = await submitRequest(await runningExperiment(context, config), { kind: "hint", text });
      return answer(`The next ${isRunning ? "" : "run's "}prompts will hold the hint.`);
    },
  );

  server.registerTool(
    "stop",
    {
      title: "Stop the search",
      description: "Asks the search to end, wherever it was started. Its results are kept, and start resumes it.",
      inputSchema: z.strictObject({
        now: z
          .boolean()
          .default(false)
          .describe("Kill the running jobs in place of waiting. They run again on resume."),
        config: configArgument,
      }),
      annotations: STEERS,
    },
    async ({ now, config }) => {
      const { isRunning } = await submitRequest(await runningExperiment(context, config), { kind: "stop", now });
      return answer(
        isRunning ? 'Stopping. It has ended when status says "stopped".' : "The experiment is not running.",
      );
    },
  );
}
