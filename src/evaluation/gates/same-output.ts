// The gates that compare a candidate's output with the root's: the user's `sameOutput`, and each probe that has refuted.

import { type Failure, type Gates, UserError } from "../../contract";
import { at } from "../../search";
import type { Checkout } from "../checkout/checkout";
import type { StepOptions } from "../commands";
import { runProbe } from "./probe";
import { findDifference, type Sample } from "./sample";

interface Comparison {
  readonly key: string;
  readonly title: string;
  readonly isUsers: boolean;
  run(): Promise<Sample>;
}

/** Holds what the root printed in one checkout. Another machine may round differently, so it is never sent elsewhere. */
export class RootOutputs {
  private readonly known = new Map<string, Sample>();

  constructor(private readonly checkout: Checkout) {}

  /** Runs on the root what has not run there yet. The checkout may hold any commit afterwards. */
  async learn(gates: Gates, step: StepOptions): Promise<void> {
    const { checkout } = this;
    for (const { key, isUsers, run } of this.comparisons(gates, step)) {
      if (this.known.has(key)) continue;
      const unready = await checkout.moveTo(gates.root, step);
      // The user's command may need what the check builds.
      if (isUsers && !unready) await checkout.check(step);
      const sample = unready ? { output: "", failure: unready, wallMs: 0 } : await run();
      if (isUsers && sample.failure) throw unusable(`fails on the root: ${sample.failure.detail}`);
      if (isUsers) assertRepeats(sample, await run(), checkout.mask);
      this.known.set(key, sample);
    }
  }

  /** For the commit that the checkout holds, after `learn`. */
  async compare(gates: Gates, step: StepOptions, which: "users" | "probes"): Promise<Failure | null> {
    for (const { key, title, isUsers, run } of this.comparisons(gates, step)) {
      const root = this.known.get(key);
      // A probe may need a program that only the machine on which it was written has.
      if (isUsers !== (which === "users") || !root || root.failure) continue;
      const difference = findDifference(root, await run(), this.checkout.mask);
      if (difference)
        return { reason: "output-differs", detail: `${title} gives another output than on the root. ${difference}` };
    }
    return null;
  }

  /** The seeds of those probes that run here, and that `compare` therefore holds a commit against. */
  usableSeeds(probes: Gates["probes"]): number[] {
    return probes.filter((probe) => this.known.get(JSON.stringify(probe))?.failure === null).map(({ seed }) => seed);
  }

  private comparisons({ seed, probes }: Gates, step: StepOptions): Comparison[] {
    const { checkout } = this;
    const command = checkout.experiment.config.evaluator.sameOutput;
    const ofProbes = probes.map((probe) => ({
      key: JSON.stringify(probe),
      title: `The challenger's probe (LORELEY_INPUT_SEED=${probe.seed})`,
      isUsers: false,
      run: async () => at(await runProbe(checkout, probe, [{ command: probe.command, seed: probe.seed }], step), 0),
    }));
    if (command === undefined) return ofProbes;
    const title = `"evaluator.sameOutput" (LORELEY_INPUT_SEED=${seed})`;
    return [{ key: `${seed}`, title, isUsers: true, run: () => checkout.sample({ command, seed }, step) }, ...ofProbes];
  }
}

/** Throws unless two runs of `sameOutput` on the root, with one seed, printed something and the same. */
export function assertRepeats(first: Sample, second: Sample, mask: (text: string) => string): void {
  const failure = first.failure ?? second.failure;
  if (failure) throw unusable(`fails on the root: ${failure.detail}`);
  if (first.output === "") throw unusable("prints nothing on the root, so it compares nothing.");
  const difference = findDifference(first, second, mask)
    ?.replace("root:     ", "first: ")
    .replace("candidate:", "second:");
  if (difference) throw unusable(`is not deterministic: two runs on the root with one seed disagree. ${difference}`);
}

function unusable(problem: string): UserError {
  return new UserError(
    `"evaluator.sameOutput" ${problem}`,
    "Make it print results to standard output and exit with 0. Draw all its inputs from $LORELEY_INPUT_SEED, and print no times or addresses.",
    "evaluation-failed",
    { key: ["evaluator", "sameOutput"] },
  );
}
