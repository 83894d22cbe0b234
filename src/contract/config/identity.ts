// Scores from different set-ups never mix, and a verdict speaks only for the set-up that reached it.

import { hashText, type Terms } from "../../search";
import type { Config } from "./config";

/** What decides a measurement. Timeouts, caches and the holdout do not, and other records only bring new scores for all. */
export function identityOf({ evaluator, embedding }: Config): Terms {
  return asJson({
    "evaluator.setup": evaluator.setup,
    "evaluator.copy": evaluator.copy,
    "evaluator.check": evaluator.check,
    "evaluator.command": evaluator.command,
    "evaluator.metrics": evaluator.metrics,
    "evaluator.repeats": evaluator.repeats,
    "behavior.embedding.model": embedding?.model,
  });
}

/** What decides a verdict. Records do not: an experiment that is scored from them is verified by its holdout alone. */
export function termsOf(config: Config): Terms {
  const { objectives, constraints } = config.search;
  const rest = {
    objectives,
    constraints,
    "evaluator.holdout": config.evaluator.holdout,
    "evaluator.sameOutput": config.evaluator.sameOutput,
  };
  return { ...identityOf(config), ...asJson(rest), ...challengeTerms(config) };
}

/** What a challenger has found counts until the user turns it off. */
export function challengeTerms({ challenger }: Config): Terms {
  return asJson({ challenger: challenger && true });
}

/** A short name for an identity, which every measurement carries. `command` is one that ran in place of the usual. */
export function commandsHash(identity: Terms, command?: string): string {
  const commands = command === undefined ? identity : { ...identity, ...asJson({ "evaluator.command": command }) };
  const set = Object.entries(commands).filter(([, value]) => value !== "null");
  return hashText(JSON.stringify(set.sort())).toString(16).padStart(8, "0");
}

/** The same for the screen, which may change at any time: only its own earlier runs are then left aside. */
export function screenHash(config: Config): string {
  return commandsHash(identityOf(config), config.evaluator.screen);
}

export function asJson(parts: Readonly<Record<string, unknown>>): Terms {
  return Object.fromEntries(Object.entries(parts).map(([key, value]) => [key, JSON.stringify(value ?? null)]));
}
