import { copyFileSync } from "node:fs";
import { join } from "node:path";
import {
  addUsage,
  cleanFault,
  cleanSummary,
  createAgent,
  describeChange,
  editPrompt,
  type Fault,
  headlineOf,
  type Measuring,
  mendPrompt,
  mergePrompt,
  type Pass,
  type PassResult,
  planPrompt,
  priceUsage,
  repairPrompt,
  type Situation,
  type Workplace,
  waitOut,
  withMeasuring,
} from "../../agents";
import {
  type AskModel,
  type Briefing,
  type Experiment,
  type Failure,
  type Job,
  type NamedAgent,
  type Setback,
  type Stage,
  type Usage,
  UserError,
} from "../../contract";
import { type Checkout, findCommittedSecret, outlineJudges, type RootFiles } from "../../evaluation";
import { briefPatch, type Capture, changesBetween, watchWorktree } from "../../git";
import { createScratchDir } from "../../host";
import type { Variation } from "../../search";
import { checkScope } from "./scope-check";

type PassKind = Exclude<Pass["kind"], "challenge">;

const STAGES: Record<PassKind, Stage> = {
  plan: "planning",
  edit: "editing",
  merge: "editing",
  mend: "repairing",
  repair: "repairing",
};
/** It is built beside the worker. */
const MEASURING_CLIENT = join(__dirname, "measure.js");

type Watch = Awaited<ReturnType<typeof watchWorktree>>;

export interface AgentJobContext {
  readonly experiment: Experiment;
  readonly job: Job;
  readonly checkout: Checkout;
  readonly files: RootFiles;
  readonly profile: Briefing["profile"];
  readonly signal: AbortSignal;
  readonly askModel: AskModel;
  /** Checks and measures a tree, and gives the result in words. */
  measure(tree: string, signal: AbortSignal): Promise<string>;
  stage(stage: Stage): void;
  log(text: string): void;
}

export type AgentOutcome =
  { readonly tree: string; readonly subject: string } | { readonly failure: Failure } | { readonly setback: Setback };

/** The passes of one call of an agent: perhaps a plan, the edit, perhaps a repair. Committing is the caller's. */
export class AgentJob {
  private readonly config: NamedAgent;
  private measurementsLeft: number;
  private readonly prompts: { kind: Pass["kind"]; prompt: string }[] = [];
  private summary = "";
  private usage: Usage | null = null;
  private readonly startMs = Date.now();
  private lastAtWorkMs = this.startMs;
  private measuringMs = 0;

  constructor(
    private readonly context: AgentJobContext,
    private readonly variation: Extract<Variation, { kind: "agent" }>,
  ) {
    const { agents } = context.experiment.config;
    // A job that was planned before the config changed goes to an agent that is still there.
    const config = agents.find(({ name }) => name === variation.agent) ?? agents[0];
    if (!config) {
      throw new UserError(
        `Job ${context.job.ordinal} needs an agent, and the config has none.`,
        'Restore "agents".',
        "agent-unavailable",
        { key: ["agents"] },
      );
    }
    this.config = config;
    this.measurementsLeft = context.experiment.config.evaluator.command === undefined ? 0 : config.maxMeasurements;
  }

  /** The checkout must be clean at the job's base. */
  async edit(): Promise<AgentOutcome> {
    const { job, checkout, signal, log } = this.context;
    await this.tryEmbedding();
    const situation = await this.situation();
    let plan: string | null = null;
    const { merges, mends } = this.variation;
    if (this.config.plan && !merges && !mends) {
      const planned = await this.run("plan", planPrompt(situation));
      if (planned.fault) return outcomeOf(planned.fault);
      plan = planned.summary;
      // Read-only is enforced here, since a `command` agent can only be asked.
      const failure = await checkout.moveTo(job.plan.base, { ordinal: job.ordinal, signal, log });
      if (failure) return { failure };
    }
    const capture = await this.watch();
    const probes = job.gates?.probes.filter(({ seed }) => mends?.includes(seed)) ?? [];
    const [kind, prompt]: [PassKind, string] = mends
      ? ["mend", mendPrompt(situation, probes)]
      : merges
        ? ["merge", mergePrompt(situation, merges)]
        : ["edit", editPrompt(situation, plan)];
    const { summary, fault } = await this.run(kind, prompt, capture);
    this.summary = summary;
    const captured = await capture();
    if (!fault) return this.judge(captured);
    // A `command` agent asks for its job to be run again by its exit code.
    if (this.config.type === "command") return outcomeOf(fault);
    const judged = await this.judge(captured);
    if (!("tree" in judged)) return outcomeOf(fault);
    log(`The agent did not finish, but the edit so far is paid for and is evaluated. ${wordsOf(fault)}`);
    this.usage ??= priceUsage({ inputTokens: 0, outputTokens: 0, usd: null }, this.config.price);
    return judged;
  }

  /**
   * The checkout must be clean at the commit that failed its check. A repair that comes to nothing leaves that
   * failure standing: it is the candidate's, and must not count as the agent's.
   */
  async repair(failedCommit: string, checkOutput: string): Promise<AgentOutcome> {
    const { job, checkout, log } = this.context;
    const failed = { summary: this.summary, diff: await this.patch(job.plan.base, failedCommit), output: checkOutput };
    const capture = await this.watch();
    const { summary, fault } = await this.run("repair", repairPrompt(await this.situation(), failed), capture);
    const captured = await capture();
    const stillFailed = { failure: { reason: "check-failed", detail: checkOutput } } as const;
    if (fault) log(wordsOf(fault));
    if (fault) return stillFailed;
    if ("tree" in captured && (await changesBetween(failedCommit, captured.tree, checkout.gitCall)).length === 0) {
      return stillFailed;
    }
    const outcome = await this.judge(captured);
    if (summary) this.summary = `${this.summary}\n\nRepair: ${summary}`.trim();
    return "failure" in outcome && outcome.failure.reason === "no-change" ? stillFailed : outcome;
  }

  /** How long the agent has worked, without its own measurements. */
  workedMs(): number {
    return this.lastAtWorkMs - this.startMs - this.measuringMs;
  }

  /** What the job's report says of the agent, however the job ended. */
  account(): { prompt: string | null; summary: string | null; usage: Usage | null } {
    const prompts = this.prompts.map(({ kind, prompt }, _, all) =>
      all.length > 1 ? `# The ${kind} pass\n\n${prompt}` : prompt,
    );
    return { prompt: prompts.join("\n\n") || null, summary: this.summary || null, usage: this.usage };
  }

  private async run(kind: PassKind, unmasked: string, capture?: Watch): Promise<PassResult> {
    const { experiment, job, checkout, signal, askModel, stage, log } = this.context;
    const prompt = `${checkout.mask(unmasked)}\n`;
    const variables = {
      LORELEY_JOB: `${job.ordinal}`,
      LORELEY_SEED: `${job.seed}`,
      LORELEY_PASS: kind,
      LORELEY_WORKSPACE: experiment.workspace.dir,
    };
    stage(STAGES[kind]);
    log(`The ${kind} pass of ${this.config.name}`);
    this.prompts.push({ kind, prompt });
    checkout.lendToAgent();
    const scratch = createScratchDir();
    const onWait = (reason: string | null): void => {
      stage(reason === null ? STAGES[kind] : "rate-limited");
      if (reason !== null) log(reason);
    };
    try {
      const pass = { kind, prompt, place: this.workplace(), scratchDir: scratch.path, variables, signal, onWait, log };
      const isPaid = this.prompts.length > 1;
      const work = (measuring?: Measuring): Promise<PassResult> => {
        const withCommand = { ...variables, ...(measuring && { LORELEY_MEASURE: measuring.command }) };
        const attempt = async (): Promise<PassResult> => {
          const result = await createAgent(this.config, askModel)({ ...pass, measuring, variables: withCommand });
          this.usage = addUsage(this.usage, priceUsage(result.usage, this.config.price));
          return result;
        };
        return isPaid ? waitOut(attempt, (result) => result.fault, { isPaid, signal, onWait }) : attempt();
      };
      const measure = (watch: Watch) => (end: AbortSignal) =>
        this.measure(watch, join(scratch.path, "index"), end).finally(() => stage(STAGES[kind]));
      const { summary, usage, fault } = await (capture && this.config.maxMeasurements > 0
        ? withMeasuring({ dir: scratch.path, client: MEASURING_CLIENT }, measure(capture), work)
        : work());
      const place = { key: ["agents", experiment.config.agents.indexOf(this.config)] };
      return {
        summary: cleanSummary(checkout.mask(summary)),
        usage,
        fault: fault && cleanFault(fault, checkout.mask, place),
      };
    } finally {
      this.lastAtWorkMs = Date.now();
      scratch.remove();
    }
  }

  private async measure(capture: Watch, indexCopy: string, signal: AbortSignal): Promise<string> {
    const { checkout, measure, log } = this.context;
    if (this.measurementsLeft === 0) return "No measurement is left in this job. Finish your change.";
    copyFileSync(checkout.gitCall.env.GIT_INDEX_FILE ?? "", indexCopy);
    const judged = await this.judge(await capture(indexCopy));
    if ("failure" in judged) return `It was not measured (${judged.failure.reason}). ${judged.failure.detail}`;
    this.measurementsLeft--;
    log("The agent measures its work so far, which is no part of its score.");
    this.lastAtWorkMs = Date.now();
    const result = checkout.mask(await measure(judged.tree, signal));
    this.measuringMs += Date.now() - this.lastAtWorkMs;
    log(result);
    return `${result}\nMeasurements left: ${this.measurementsLeft}.`;
  }

  private async judge(captured: Capture): Promise<Exclude<AgentOutcome, { setback: Setback }>> {
    if ("refusal" in captured) return { failure: { reason: "out-of-scope", detail: captured.refusal } };
    const { experiment, job, checkout } = this.context;
    const { tree } = captured;
    const changes = await changesBetween(job.plan.base, tree, checkout.gitCall);
    if (changes.length === 0) {
      const words = this.summary ? ` It said: ${headlineOf(this.summary)}` : "";
      return { failure: { reason: "no-change", detail: `The agent changed no file that git keeps.${words}` } };
    }
    const failure = await checkScope(changes, this.workplace(), checkout.gitCall);
    if (failure) return { failure };
    const secret = await findCommittedSecret(experiment.config, checkout.objects, job.plan.base, changes);
    if (secret) return { failure: { reason: "out-of-scope", detail: `The agent wrote ${secret}.` } };
    return { tree, subject: headlineOf(this.summary) ?? `Apply the change of job ${job.ordinal}` };
  }

  private async situation(): Promise<Situation> {
    const { experiment, job, profile } = this.context;
    const { briefing, inherited } = job;
    if (!briefing) throw new TypeError(`Job ${job.ordinal} has no briefing`);
    const shown = await Promise.all(
      briefing.shown.map(async (edit) => ({ ...edit, diff: await this.patch(edit.base, edit.commit) })),
    );
    const measuring = { left: this.measurementsLeft, hasShell: ["codex", "command"].includes(this.config.type) };
    const judges = outlineJudges(this.context.files);
    return {
      config: experiment.config,
      judges,
      briefing: { ...briefing, profile },
      held: inherited.edits,
      shown,
      idea: this.variation.idea,
      timeoutSeconds: this.config.timeoutSeconds,
      measuring,
    };
  }

  /** An endpoint that was never going to work should say so before an agent has been paid. */
  private async tryEmbedding(): Promise<void> {
    const { config, workspace } = this.context.experiment;
    const options = { embedding: config.embedding, stateDir: workspace.stateDir, env: process.env };
    if (config.embedding) await describeChange("diff --git a/probe b/probe\n", options);
  }

  private workplace(): Workplace {
    const { files, checkout } = this.context;
    const { top, dir } = checkout;
    return { top, dir, scope: files.scope, isSetupPath: (path) => checkout.owns(path) };
  }

  private watch(): Promise<Watch> {
    const { checkout } = this.context;
    return watchWorktree(checkout.gitCall, (path) => checkout.owns(path));
  }

  patch(from: string, to: string): Promise<string> {
    const { experiment, checkout } = this.context;
    return briefPatch(from, to, experiment.workspace.prefix, checkout.gitCall);
  }
}

function wordsOf(fault: Fault): string {
  return fault.kind === "fatal" ? fault.problem : fault.kind === "failed" ? fault.detail : fault.message;
}

function outcomeOf(fault: Fault): AgentOutcome {
  return fault.kind === "failed" ? { failure: { reason: "agent-failed", detail: fault.detail } } : { setback: fault };
}
