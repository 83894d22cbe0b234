import type { Price, Usage } from "../contract";
import type { Fault } from "./fault";
import type { Measuring } from "./measuring/mailbox";
import type { Scope } from "./scope";

/** Where an agent works. */
export interface Workplace {
  /** The top of the job's worktree. */
  readonly top: string;
  /** The config's folder in it. */
  readonly dir: string;
  readonly scope: Scope;
  /** Whether a path from `top` was made by the evaluator's `setup`, `copy` or `keep`. */
  isSetupPath(path: string): boolean;
}

/** One run of an agent on one prompt. */
export interface Pass {
  readonly kind: "plan" | "edit" | "merge" | "mend" | "repair" | "challenge";
  readonly prompt: string;
  readonly place: Workplace;
  /** A folder outside the worktree that goes when the pass ends. */
  readonly scratchDir: string;
  /** Laid over this process's environment for the agent's process. */
  readonly variables: Readonly<Record<string, string>>;
  /** Gives the job up; the pass then rejects with the signal's reason. */
  readonly signal: AbortSignal;
  /** Absent when the pass may not measure. */
  readonly measuring?: Measuring | undefined;
  /** See `Waiting`. */
  readonly onWait?: (reason: string | null) => void;
  log(text: string): void;
}

/** What an agent changed is not here: that is read from git. */
export interface PassResult {
  readonly summary: string;
  readonly usage: Usage | null;
  readonly fault: Fault | null;
}

export type Agent = (pass: Pass) => Promise<PassResult>;

export function addUsage(a: Usage | null, b: Usage | null): Usage | null {
  if (a === null || b === null) return a ?? b;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    usd: a.usd === null && b.usd === null ? null : (a.usd ?? 0) + (b.usd ?? 0),
  };
}

/** Computes the cost from `price`, unless the agent has reported one itself. */
export function priceUsage(usage: Usage | null, price: Price | undefined): Usage | null {
  if (usage === null || usage.usd !== null || !price) return usage;
  const microUsd =
    usage.inputTokens * price.inputUsdPerMillionTokens + usage.outputTokens * price.outputUsdPerMillionTokens;
  return { ...usage, usd: microUsd / 1e6 };
}
