import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { codeOf, type Experiment, type Failure, sandboxOf, type TestTally, UserError } from "../../contract";
import { TreeGenes } from "../../gene-files";
import { type GitObjects, readCommit, type TrackedFolder, WorkTree } from "../../git";
import { createScratchDir, type ScratchDir, tidyEvaluatorLock, type Variables, withEvaluatorLock } from "../../host";
import { measureFromRecords } from "../../records";
import { type Measurement, searchInputSeed } from "../../search";
import { Sandbox } from "../../shell";
import { type CommandContext, runCheck, runSetup, type StepOptions } from "../commands";
import { RootOutputs } from "../gates/same-output";
import { type Sample, type SampleCall, takeSample } from "../gates/sample";
import { type Measured, type MeasureOptions, measureOnce, repeatRuns } from "../measure";
import { type Profiled, takeProfile } from "../profilers/profile";
import { secretMask, withheldVariables } from "../secrets";
import { assertSameCopies, copyFromWorkspace, fingerprintCopies } from "./copy";
import { OutwardLinks } from "./links";
import { lockfileFingerprint } from "./lockfiles";
import { UntrackedFiles } from "./untracked";
import { isolateVariables } from "./variables";

export interface CheckoutOptions {
  /** LORELEY_WORKER; 0 by default. */
  readonly worker?: number;
  /** Laid over this process's environment. */
  readonly env?: Variables;
}

/** A scratch checkout outside the workspace, in which the evaluator runs on one commit after another. */
export class Checkout {
  readonly top: string;
  /** The config's folder in this checkout, where commands run. */
  readonly dir: string;
  /** The user's repository. */
  readonly objects: GitObjects;
  /** Replaces the values of keys by their names. */
  readonly mask: (text: string) => string;
  readonly rootOutputs: RootOutputs = new RootOutputs(this);

  private readonly untracked: UntrackedFiles;
  private tracked: TrackedFolder | null = null;
  /** The lockfiles for which the set-up is in place. */
  private setUpFor: string | null = null;
  private setupMs = 0;
  private killSetupBackground: (() => Promise<void>) | null = null;
  private undoAgent: (() => void) | null = null;
  private readonly links: OutwardLinks;
  private readonly variables: Variables;

  private constructor(
    readonly experiment: Experiment,
    private readonly options: CheckoutOptions,
    private readonly scratch: ScratchDir,
    private readonly workTree: WorkTree,
    private readonly sandbox: Sandbox | null,
  ) {
    const { config, workspace } = experiment;
    this.top = workTree.top;
    this.dir = resolve(this.top, workspace.prefix);
    this.objects = workTree.objects;
    this.mask = secretMask(config, { ...process.env, ...options.env });
    this.untracked = new UntrackedFiles(this.top, workspace.prefix, config.evaluator.keep);
    this.links = new OutwardLinks(workspace.top, this.top, join(scratch.path, "linked"));
    const inherited = { ...process.env, ...options.env };
    const places = { source: workspace.top, top: this.top, builds: join(scratch.path, "builds") };
    this.variables = {
      ...options.env,
      ...isolateVariables(inherited, config.evaluator.passEnv, places),
      ...withheldVariables(config, inherited),
    };
  }

  /** It is empty until `moveTo`, and must be closed. */
  static async open(experiment: Experiment, options: CheckoutOptions = {}): Promise<Checkout> {
    const scratch = createScratchDir();
    try {
      const [top, indexFile] = [join(scratch.path, "worktree"), join(scratch.path, "index")];
      mkdirSync(join(scratch.path, "results"));
      const sandbox = await openSandbox(experiment, scratch.path);
      const workTree = await WorkTree.open(experiment.workspace.top, top, indexFile);
      return new Checkout(experiment, options, scratch, workTree, sandbox);
    } catch (error) {
      scratch.remove();
      throw error;
    }
  }

  /** Makes a git command work on this checkout's files and index, and on the user's objects. */
  get gitCall(): WorkTree["gitCall"] {
    return this.workTree.gitCall;
  }

  /** Whether `setup`, `copy` or `keep` accounts for an untracked path, given from the top. */
  owns(path: string): boolean {
    return this.untracked.owns(path);
  }

  /** The links that `copy` and `setup` made, from the top. */
  get setupLinks(): readonly string[] {
    return this.untracked.links;
  }

  /** Leaves exactly the commit's files, the set-up's and the kept caches. Gives the failure of `setup`, if any. */
  moveTo(commit: string, step: StepOptions = {}): Promise<Failure | null> {
    const { setup, copy } = this.experiment.config.evaluator;
    if (step.holdsLock || (!setup && copy.length === 0)) return this.move(commit, step);
    // Copying or looking through thousands of dependencies disturbs a timing as much as a build does.
    const request = { mode: "shared", signal: step.signal, onWait: () => step.onStage?.("waiting") } as const;
    return withEvaluatorLock(request, () => this.move(commit, { ...step, holdsLock: true }));
  }

  private async move(commit: string, step: StepOptions): Promise<Failure | null> {
    step.signal?.throwIfAborted();
    step.onStage?.("checkout");
    const tracked = await this.workTree.list(commit);
    const { setup, copy } = this.experiment.config.evaluator;
    const lockfiles = setup ? lockfileFingerprint(tracked) : "";
    await this.recycle(tracked, lockfiles, step);
    if (this.setUpFor !== null || (!setup && copy.length === 0)) return null;

    if (copy.length > 0) {
      const count = await copyFromWorkspace(this.experiment.workspace, copy, this.top);
      const { copied } = this.experiment;
      if (copied) assertSameCopies(copied.hashes, (await fingerprintCopies(this.experiment, copied.root)).hashes);
      step.log?.(`Files copied from the workspace: ${count}`);
    }
    const startMs = performance.now();
    const failure = await runSetup(this.commandContext(), step, (kill) => {
      this.killSetupBackground = kill;
    });
    this.setupMs = performance.now() - startMs;
    if (failure) return failure;
    this.workTree.adoptRepository();
    // What is evaluated is the commit, even where the set-up rewrote one of its files.
    await this.write(tracked);
    this.untracked.adopt(tracked);
    this.setUpFor = lockfiles;
    return null;
  }

  /** Call before an agent works here. The next `moveTo` then trusts nothing that the agent has touched. */
  lendToAgent(): void {
    if (this.tracked) this.undoAgent ??= this.untracked.watchCaches(this.tracked);
  }

  /** Null when `evaluator.check` passes, or there is none. */
  check(step: StepOptions = {}, onTally?: (tally: TestTally) => void): Promise<Failure | null> {
    return runCheck(this.commandContext(), step, onTally);
  }

  /** What a command prints here, for comparing with another commit. */
  sample(call: SampleCall, step: StepOptions = {}): Promise<Sample> {
    return takeSample(this.commandContext(), step, call, this.scratch.path);
  }

  /** Runs `evaluator.command` under a profiler, or the user's own `evaluator.profile`. */
  profile(editable: readonly string[], step: StepOptions = {}): Promise<Profiled> {
    return takeProfile(this.commandContext(), step, editable);
  }

  /** The commit that it holds. */
  get commit(): string | undefined {
    return this.tracked?.repository?.commit;
  }

  /** By default, the medians of `evaluator.repeats` runs of `evaluator.command`, or what the records say. */
  async measure(step: StepOptions = {}, options: MeasureOptions = {}): Promise<Measured> {
    const { evaluator, search } = this.experiment.config;
    const { command = evaluator.command, repeats = evaluator.repeats, yardstick = null } = options;
    // A candidate's command may have to build again what the set-up built for the root.
    const limitMs = options.limitMs && Math.ceil(options.limitMs + 2 * this.setupMs);
    if (command !== undefined) {
      const { objectives, constraints, measures } = search;
      const names = (named: readonly { name: string }[]): string[] => named.map(({ name }) => name);
      const wanted = names(options.isScreen ? objectives : [...objectives, ...constraints, ...(measures ?? [])]);
      const call = {
        command,
        objectives: names(objectives),
        wanted,
        yardstick,
        limitMs,
        withMemory: options.withMemory,
      };
      const runOnce = (first?: Measurement) =>
        measureOnce(this.commandContext(), step, { ...call, yardstick: yardstick ?? first ?? null });
      return repeatRuns(runOnce, repeats, options.isEnough);
    }
    const { tree } = await readCommit(this.objects, this.tracked?.repository?.commit ?? "");
    return measureFromRecords(this.experiment, await new TreeGenes(this.objects, this.experiment).read(tree));
  }

  async close(): Promise<void> {
    await Promise.all([this.forgetSetup(), this.workTree.close()]);
    this.scratch.remove();
    tidyEvaluatorLock();
  }

  private async recycle(tracked: TrackedFolder, lockfiles: string, { log }: StepOptions): Promise<void> {
    const { undoAgent, tracked: previous } = this;
    this.undoAgent = null;
    this.tracked = tracked;
    try {
      undoAgent?.();
      if (this.setUpFor !== lockfiles || this.workTree.willLoseSetup()) await this.forgetSetup();
      await this.reset(tracked);
      const spoiled = this.untracked.findSpoiled();
      if (spoiled === null) return;
      log?.(
        `The set-up's ${spoiled} has changed, so it is made again. If that is a cache, name it in "evaluator.keep".`,
      );
    } catch (error) {
      // A command may leave anything behind, such as a folder that cannot be read. A fault of git itself recurs below.
      if (!previous || !(error instanceof UserError || codeOf(error))) throw error;
      this.workTree.wipe();
    }
    await this.forgetSetup();
    await this.reset(tracked);
  }

  /** Cleaning comes first, so git restores a file that the system spells differently, and sees no stray attributes. */
  private async reset(tracked: TrackedFolder): Promise<void> {
    this.untracked.clean(tracked);
    await this.write(tracked);
  }

  private async write(tracked: TrackedFolder): Promise<void> {
    await this.workTree.write(tracked);
    this.links.redirect(tracked);
  }

  private async forgetSetup(): Promise<void> {
    if (this.setUpFor !== null) this.untracked.disown();
    this.setUpFor = null;
    await this.killSetupBackground?.();
    this.killSetupBackground = null;
  }

  private commandContext(): CommandContext {
    const { config, workspace } = this.experiment;
    const resultFile = join(this.scratch.path, "results", "result.json");
    const env = {
      ...this.variables,
      LORELEY_COMMIT: this.tracked?.repository?.commit,
      LORELEY_INPUT_SEED: `${searchInputSeed(config.search.seed)}`,
      LORELEY_WORKER: `${this.options.worker ?? 0}`,
      LORELEY_WORKSPACE: workspace.dir,
    };
    return { config: config.evaluator, cwd: this.dir, env, resultFile, mask: this.mask, sandbox: this.sandbox };
  }
}

/** The index stays out of reach: it is how git knows which files a command has changed. */
async function openSandbox({ config, workspace }: Experiment, own: string): Promise<Sandbox | null> {
  const settings = sandboxOf(config);
  const writable = ["worktree", "results", "builds", "linked"].map((name) => join(own, name));
  return settings && Sandbox.open(settings, { own, writable, workspace: workspace.dir, repository: workspace.top });
}
