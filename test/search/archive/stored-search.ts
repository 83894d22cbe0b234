import { createStrategy } from "../../../src/search/create-strategy";
import { settingsOf as parsedSettings } from "../../support/search-run";

export const ONE_OBJECTIVE = [{ name: "a", direction: "max" }];
export const TWO_OBJECTIVES = [...ONE_OBJECTIVE, { name: "b", direction: "max" }];
const FAILED = { valid: false, reason: "evaluator-failed", metrics: null };

export const agentsNamed = (...names) => names.map((name) => ({ type: "command", command: "true", name }));

/** The search settings of a config file that has one objective and one agent unless it says otherwise. */
export function settingsOf(file = {}) {
  return parsedSettings({ objectives: ONE_OBJECTIVE, agents: agentsNamed("agent"), ...file });
}

function candidateOf(ordinal, scores, rest = {}) {
  return { ordinal, commit: `c${ordinal}`, scores, metrics: {}, genome: [], change: null, ...rest };
}

/** A strategy, and all that a store would keep of it. */
export class StoredSearch {
  constructor(file = {}, { root = {}, rootIsValid = true } = {}) {
    this.settings = settingsOf(file);
    const origin = candidateOf(
      -1,
      this.settings.objectives.map(() => 0),
      { commit: "root", ...root },
    );
    this.history = { root: origin, rootIsValid, noisy: false, trials: [], islands: [], saved: {} };
    this.restore();
  }

  /** Goes on from what was stored, as a new process would. */
  restore(file) {
    if (file) this.settings = settingsOf(file);
    this.history = JSON.parse(JSON.stringify(this.history));
    this.strategy = createStrategy(this.settings, structuredClone(this.history));
  }

  /** The next plan with its ordinal, or "wait" or "done". */
  ask(finishing = false, limits = {}) {
    const ordinal = this.history.trials.length;
    const plan = this.strategy.ask({ ordinal, finishing, ...limits });
    return typeof plan === "string" ? plan : this.store(ordinal, plan);
  }

  /** Plans a job by hand: by default, an agent's edit of the root on the first island. */
  adopt(fields = {}) {
    const ordinal = this.history.trials.length;
    const plan = {
      ...{ island: this.settings.islands[0], operator: "agent", base: "root" },
      ...{ inspirations: [], donorIsland: null, migrant: null },
      ...{ variation: { kind: "agent", agent: "agent", idea: null }, ...fields },
    };
    this.strategy.adopt(ordinal, plan);
    return this.store(ordinal, plan);
  }

  /** Tells a job's scores, or with null that it failed. */
  tell({ ordinal, variation }, scores, rest = {}) {
    const candidate = candidateOf(ordinal, scores, { genome: variation.genome ?? [], ...rest });
    const outcome = scores ? { valid: true, candidate } : FAILED;
    const told = this.strategy.tell(ordinal, outcome);
    this.history.trials[ordinal].outcome = outcome;
    this.history.saved = this.strategy.save();
    for (const change of told.changes) this.apply(change);
    return told;
  }

  /** An agent's job on the root, told at once. */
  add(scores, rest, fields) {
    return this.tell(this.adopt(fields), scores, rest);
  }

  island(id = this.settings.islands[0]) {
    return this.history.islands.find(({ state }) => state.id === id);
  }

  commits(id) {
    return this.island(id)
      .elites.map(({ commit }) => commit)
      .sort();
  }

  store(ordinal, plan) {
    this.history.trials.push({ ordinal, plan, outcome: null });
    this.history.saved = this.strategy.save();
    return { ordinal, ...plan };
  }

  apply(change) {
    if (change.kind === "island") {
      const others = this.history.islands.filter(({ state }) => state.id !== change.state.id);
      this.history.islands = [...others, { state: change.state, elites: change.elites }];
    } else {
      const island = this.island(change.island);
      island.elites = [...change.front, ...island.elites.filter(({ cell }) => cell !== change.cell)];
    }
  }
}
