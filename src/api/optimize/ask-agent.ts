// One pass of an experiment's first agent outside the search, in a scratch checkout.
import { cleanFault, cleanSummary, createAgent, type Pass } from "../../agents";
import { type AskModel, type Experiment, type ProofOptions, UserError } from "../../contract";
import { type Checkout, withTrialCheckout } from "../../evaluation";
import { gitFields } from "../../git";
import { createScratchDir } from "../../host";
import { at } from "../../search";

export interface Question {
  /** LORELEY_PASS. */
  readonly name: "describe" | "benchmark";
  readonly kind: Pass["kind"];
  readonly prompt: string;
  readonly commit: string;
}

export interface Answer {
  readonly text: string;
  /** The tracked files that the agent changed, and the files that it added, from the config's folder. */
  readonly changed: readonly string[];
  readonly added: readonly string[];
}

const noEditor: AskModel = async () => ({ kind: "failed", detail: "The editor's models work only in the editor." });

/** `read` gets the answer while the checkout still holds the agent's files. */
export function askAgent<T>(
  experiment: Experiment,
  { name, kind, prompt, commit }: Question,
  options: ProofOptions,
  read: (answer: Answer, checkout: Checkout) => T | Promise<T>,
): Promise<T> {
  const { env = {}, askModel = noEditor, signal = new AbortController().signal } = options;
  return withTrialCheckout(experiment, options, 0, async ({ inner: checkout, step }) => {
    const failure = await checkout.moveTo(commit, step);
    if (failure) throw new UserError(failure.detail, "Mend the set-up, then try again.", "evaluation-failed");
    const { top, dir, mask } = checkout;
    const { prefix } = experiment.workspace;
    const scratch = createScratchDir();
    try {
      const agent = createAgent(at(experiment.config.agents, 0), askModel, { ...process.env, ...env });
      const { summary, fault } = await agent({
        kind,
        prompt: `${mask(prompt)}\n`,
        place: { top, dir, scope: () => null, isSetupPath: (path) => checkout.owns(path) },
        scratchDir: scratch.path,
        variables: { ...env, LORELEY_PASS: name, LORELEY_WORKSPACE: experiment.workspace.dir },
        signal,
        log() {},
      });
      if (fault) {
        const clean = cleanFault(fault, mask, { key: ["agents", 0] });
        if (clean.kind === "fatal") throw new UserError(clean.problem, clean.remedy, clean.code);
        throw new UserError(clean.kind === "failed" ? clean.detail : clean.message, "Try again.", "agent-unavailable");
      }
      const list = async (...which: string[]): Promise<string[]> =>
        (await gitFields(["ls-files", "-z", "--full-name", ...which], checkout.gitCall))
          .filter((path) => path.startsWith(prefix) && !checkout.owns(path) && !path.includes("__pycache__"))
          .map((path) => path.slice(prefix.length));
      const [changed, added] = [await list("--modified"), await list("--others", "--exclude-standard")];
      return await read({ text: cleanSummary(mask(summary)), changed, added }, checkout);
    } finally {
      scratch.remove();
    }
  });
}
