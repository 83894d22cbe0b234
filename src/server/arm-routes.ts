import { at, experimentOfDecision, toConfiguration } from "../api";
import { Refusal } from "./refusal";
import { chooseExperiment, type Route, route } from "./route";
import { armsResponse, choice, outcomeRequest, outcomeResponse, selectResponse } from "./schemas";

const list = route(
  {
    method: "GET",
    path: "/arms",
    summary: "The configurations on offer, and what is known of each",
    request: choice,
    response: armsResponse,
    statuses: { 200: "The arms." },
  },
  async ({ experiment }, experiments) => {
    const served = chooseExperiment(experiments, experiment);
    // The arms go on while the results cannot be read, and /ga/convergence says why they cannot.
    await served.refresh().catch(() => {});
    const { direction } = at(served.watch.experiment.config.search.objectives, 0);
    const arms = served.arms.list(direction).map(({ genes, isTrial, counted, objective, ...arm }) => {
      const [alpha, beta] = [counted.successes + 1, counted.failures + 1];
      return {
        ...arm,
        role: roleOf(isTrial),
        configuration: toConfiguration(genes),
        alpha,
        beta,
        mean: alpha / (alpha + beta),
        fitness: objective?.mean ?? null,
        standard_error: objective?.error ?? null,
      };
    });
    return { body: { experiment: served.name, arms, waiting: served.arms.journal.pool.waiting.length } };
  },
);

const select = route(
  {
    method: "POST",
    path: "/arms/select",
    summary: "Choose the configuration for one request",
    request: choice,
    response: selectResponse,
    statuses: { 200: "The configuration to run.", 409: "There is no arm yet." },
  },
  ({ experiment }, experiments) => {
    const { name, arms } = chooseExperiment(experiments, experiment);
    const selection = arms.select();
    if (!selection) throw new Refusal(409, `The experiment "${name}" has no arms.`, "POST /ga/evolve to find some.");
    const { id, commit, genes } = selection.arm;
    return {
      body: {
        experiment: name,
        decision_id: selection.decision,
        arm: id,
        role: roleOf(selection.isTrial),
        commit,
        configuration: toConfiguration(genes),
      },
    };
  },
);

const outcome = route(
  {
    method: "POST",
    path: "/arms/outcome",
    summary: "Record what came of a decision, or add metrics to that",
    request: outcomeRequest,
    response: outcomeResponse,
    statuses: {
      200: "The decision's outcome is on the disk. Sending it again is safe.",
      404: "This server did not make that decision.",
      410: "The decision is too old.",
    },
  },
  async ({ decision_id: id, success, metrics }, experiments) => {
    const served = experiments.get(experimentOfDecision(id));
    const { receipt, warnings } = (await served?.record(id, success ?? undefined, metrics ?? {})) ?? {
      receipt: "unknown",
      warnings: [],
    };
    if (receipt === "unknown") {
      throw new Refusal(404, "There is no such decision.", 'Send the "decision_id" of POST /arms/select unchanged.');
    }
    if (receipt === "expired") throw new Refusal(410, "The decision is too old to take an outcome.", "Do not retry.");
    return {
      body: {
        recorded: receipt === "recorded",
        duplicate: receipt === "duplicate",
        ...(warnings.length > 0 && { warnings: [...warnings] }),
      },
    };
  },
);

export const ARM_ROUTES: readonly Route[] = [list, select, outcome];

function roleOf(isTrial: boolean): "trial" | "established" {
  return isTrial ? "trial" : "established";
}
