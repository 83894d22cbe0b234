// Drives a strategy as the scheduler does, with a function for an evaluator and JSON for a store.

import { parseConfig } from "../../src/contract/config/parse";
import { createStrategy } from "../../src/search/create-strategy";
import { hashText } from "../../src/search/hash";
import { toScores, violation } from "../../src/search/objectives";
import { ROOT_ORDINAL } from "../../src/search/trial";

export function settingsOf(config) {
  return parseConfig(JSON.stringify({ evaluator: { command: "true" }, ...config }), "loreley.json").search;
}

/** `evaluate` gives a genome's metrics, or null when the evaluator fails. */
export function startSearch(settings, rootGenome, evaluate) {
  const root = outcomeOf(settings, ROOT_ORDINAL, rootGenome, evaluate(rootGenome), []).candidate;
  const rootIsValid = keepsConstraints(root.metrics, settings.constraints);
  return resumeSearch(settings, { root, rootIsValid, noisy: false, trials: [], islands: [], saved: {} }, evaluate);
}

/** The search writes to `history` as it goes. */
export function resumeSearch(settings, history, evaluate) {
  const strategy = createStrategy(settings, { ...history, trials: [...history.trials], saved: { ...history.saved } });
  const open = history.trials.filter(({ outcome }) => outcome === null).map(({ ordinal }) => ordinal);
  const save = () => Object.assign(history.saved, strategy.save());
  const note = (plan) => {
    open.push(history.trials.length);
    history.trials.push({ ordinal: history.trials.length, plan, outcome: null });
    save();
  };
  const search = {
    settings,
    history,
    strategy,
    /** The ordinals of the untold jobs. */
    open,
    ask() {
      const answer = strategy.ask({ ordinal: history.trials.length, finishing: false });
      if (typeof answer !== "string") note(answer);
      return answer;
    },
    /** Plans the user's own commit, and gives its ordinal. */
    adopt(commit, island = settings.islands[0]) {
      const variation = { kind: "commit", commit };
      const base = history.root.commit;
      const plan = { island, operator: "user", base, inspirations: [], donorIsland: null, migrant: null, variation };
      strategy.adopt(history.trials.length, plan);
      note(plan);
      return history.trials.length - 1;
    },
    measure(ordinal, genome = history.trials[ordinal].plan.variation.genome) {
      return outcomeOf(settings, ordinal, genome, evaluate(genome), settings.constraints);
    },
    tell(ordinal = open[0], outcome = search.measure(ordinal)) {
      open.splice(open.indexOf(ordinal), 1);
      history.trials[ordinal] = { ...history.trials[ordinal], outcome };
      const told = strategy.tell(ordinal, outcome);
      for (const change of told.changes) history.islands = changed(history.islands, change);
      save();
      return told;
    },
    /** Keeps `window` jobs open and tells them in order, until none is left or `until` holds. */
    run({ jobs = Infinity, window = 8, until = () => false } = {}) {
      while (!until()) {
        while (open.length < window && history.trials.length < jobs && typeof search.ask() !== "string");
        if (open.length === 0) break;
        search.tell();
      }
      return search;
    },
    /** A new search from a copy of what is stored. */
    restored: (newSettings = settings, changes = {}) =>
      resumeSearch(newSettings, { ...JSON.parse(JSON.stringify(history)), ...changes }, evaluate),
  };
  return search;
}

function outcomeOf(settings, ordinal, genome, metrics, constraints) {
  if (metrics === null) return { valid: false, reason: "evaluator-failed", metrics };
  if (!keepsConstraints(metrics, constraints)) return { valid: false, reason: "constraint", metrics };
  const commit = hashText(JSON.stringify(genome)).toString(16).padStart(8, "0") + `${ordinal + 1}`.padStart(32, "0");
  const scores = toScores(settings.objectives, metrics);
  return { valid: true, candidate: { ordinal, commit, scores, metrics, genome, change: null } };
}

function keepsConstraints(metrics, constraints) {
  return constraints.every((constraint) => violation(constraint, metrics[constraint.name]) === 0);
}

function changed(islands, change) {
  if (change.kind === "island") {
    return [
      ...islands.filter(({ state }) => state.id !== change.state.id),
      { state: change.state, elites: change.elites },
    ];
  }
  return islands.map(({ state, elites }) => ({
    state,
    elites:
      state.id === change.island ? [...elites.filter(({ cell }) => cell !== change.cell), ...change.front] : elites,
  }));
}
