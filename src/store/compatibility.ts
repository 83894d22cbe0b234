// Scores from different set-ups never mix silently.
import { isDeepStrictEqual } from "node:util";
import { asJson, type Config, identityOf, START_OVER, type StoredExperiment, UserError } from "../contract";
import { at, fingerprint, type Objective, type SearchSettings } from "../search";
import type { State } from "./state";

/** What decides the fronts and cells that the stored results are sorted into. */
function archiveParts(search: SearchSettings): Record<string, unknown> {
  const { constraints, genes, rules, strategy, measures, archive } = search;
  return {
    constraints,
    genes,
    rules,
    strategy,
    "behavior.measures": measures,
    "archive.dimensions": archive.dimensions,
    "archive.cellsPerDimension": archive.cellsPerDimension,
    "archive.frontMaxSize": archive.frontMaxSize,
  };
}

/** Checked on every read: stored vectors must never be read under another order or direction. */
export function assertSameObjectives(state: State, objectives: readonly Objective[]): void {
  const wanted = fingerprint(objectives);
  for (const { state: island } of state.islands.values()) {
    if (island.fingerprint === wanted && fingerprint(island.objectives) === wanted) continue;
    throw new UserError(
      `The objectives are now ${printObjectives(objectives)}, but island "${island.id}" was built for ${printObjectives(island.objectives)}.`,
      "Run `loreley rebuild` to make new fronts from the stored results, or put the objectives back.",
      "needs-rebuild",
      { key: ["objectives"] },
    );
  }
}

export function assertSameEvaluator({ identity }: StoredExperiment, config: Config): void {
  const now = identityOf(config);
  const before = { ...asJson(Object.fromEntries(Object.keys(now).map((key) => [key, null]))), ...identity };
  const keys = changedKeys(before, now);
  const changes = keys.map((key) => `"${key}" was ${printValue(before[key])} and is now ${printValue(now[key])}`);
  if (changes.length === 0) return;
  throw new UserError(
    `The evaluator has changed, so new scores would not compare with the stored ones: ${changes.join("; ")}.`,
    `Put it back, ${START_OVER}.`,
    "results-do-not-fit",
    { key: at(keys, 0).split(".") },
  );
}

export function assertResumable(state: State, config: Config): void {
  const stored = state.header.experiment;
  if (!stored) return;
  assertSameEvaluator(stored, config);
  assertSameObjectives(state, config.search.objectives);
  const changes = changedKeys(archiveParts(stored.search), archiveParts(config.search));
  if (stored.search.islands.some((island) => !config.search.islands.includes(island))) changes.push("islands");
  if (changes.length === 0) return;
  throw new UserError(
    `The config differs from the stored experiment in ${changes.map((key) => `"${key}"`).join(", ")}.`,
    "Run `loreley rebuild` to adopt the change and keep the stored results, or undo it.",
    "needs-rebuild",
    { key: at(changes, 0).split(".") },
  );
}

export function assertQueueable({ evaluator }: Config): void {
  if (!evaluator.records) return;
  throw new UserError(
    "An experiment that is scored from records cannot use a queue: their snapshot lies on one machine.",
    "Use `loreley run`, with no queue.",
    "bad-call",
  );
}

function changedKeys(before: Record<string, unknown>, now: Record<string, unknown>): string[] {
  // A stored config has been through JSON, which drops undefined fields.
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  return Object.keys(before).filter((key) => !isDeepStrictEqual(plain(before[key]), plain(now[key])));
}

function printValue(json = "null"): string {
  return json === "null" ? "not set" : json;
}

function printObjectives(objectives: readonly Objective[]): string {
  return `[${objectives.map(({ name, direction }) => `${name} ${direction}`).join(", ")}]`;
}
