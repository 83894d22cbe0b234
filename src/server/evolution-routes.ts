import {
  at,
  type Individual,
  mean,
  metricOf,
  readIndividuals,
  type ServedExperiment,
  scoreConfiguration,
  sum,
} from "../api";
import { messageOf } from "../contract";
import { Refusal } from "./refusal";
import { chooseExperiment, type Route, route } from "./route";
import {
  type Chromosome,
  choice,
  convergenceResponse,
  evolveRequest,
  evolveResponse,
  fitnessRequest,
  fitnessResponse,
  type Optimizer,
} from "./schemas";

const evolve = route(
  {
    method: "POST",
    path: "/ga/evolve",
    summary: "Start or resume the search; with new records, begin a new evolution",
    request: evolveRequest,
    response: evolveResponse,
    statuses: {
      200: 'With "wait": it has ended.',
      202: "It has started. GET /ga/convergence follows it.",
      409: "The experiment is already running.",
      422: 'With "wait": it failed.',
    },
  },
  async ({ experiment, wait, max_jobs: newJobs }, experiments) => {
    const served = chooseExperiment(experiments, experiment);
    const { needsRebuild } = await served.prepareToEvolve();
    if (served.isEvolving) {
      throw new Refusal(409, `The experiment "${served.name}" is already running.`, "GET /ga/convergence follows it.");
    }
    const ended = served.evolve({ newJobs, needsRebuild });
    const error = wait ? await ended : null;
    if (error !== null) {
      const [problem = "", ...remedy] = error.split(/\n(?=.*$)/);
      throw new Refusal(422, problem, remedy.join("") || "Try again, or see what `loreley run` says.");
    }
    const body = { experiment: served.name, ...describeOptimizer(served, null) };
    return wait ? { body } : { status: 202, body };
  },
);

const fitness = (method: Route["method"]): Route =>
  route(
    {
      method,
      path: "/ga/fitness",
      summary: "The best configuration and the population, with their fitness; also that of a given configuration",
      request: fitnessRequest,
      response: fitnessResponse,
      statuses: { 200: "Empty before the first evolution." },
    },
    async ({ experiment, configuration }, experiments) => {
      const served = chooseExperiment(experiments, experiment);
      await served.refresh();
      const { objectives, baseline, passedOver } = served.watch.status();
      const toChromosome = ({ parents, ...individual }: Individual): Chromosome => ({
        ...individual,
        fitness: metricOf(individual.metrics ?? {}, at(objectives, 0).name) ?? null,
        parent_ids: [...parents],
      });
      const individuals = readIndividuals(served.watch);
      const [front, population] = [individuals.front.map(toChromosome), individuals.population.map(toChromosome)];
      return {
        body: {
          experiment: served.name,
          objectives: [...objectives],
          baseline,
          best: front[0] ?? null,
          passed_over: passedOver.map(({ commit }) => commit),
          front,
          population,
          ...(configuration && { scored: await scoreConfiguration(served.watch, configuration) }),
        },
      };
    },
  );

const convergence = route(
  {
    method: "GET",
    path: "/ga/convergence",
    summary: "How far each experiment's search has come",
    request: choice,
    response: convergenceResponse,
    statuses: { 200: "Every experiment, or the one named." },
  },
  async ({ experiment }, experiments) => {
    const chosen = experiment === undefined ? [...experiments.values()] : [chooseExperiment(experiments, experiment)];
    const entries = chosen.map(async (served) => {
      const readError = await served.refresh().then(() => null, messageOf);
      return [served.name, describeOptimizer(served, readError)] as const;
    });
    return {
      body: { optimizers: Object.fromEntries(await Promise.all(entries)), timestamp: new Date().toISOString() },
    };
  },
);

export const EVOLUTION_ROUTES: readonly Route[] = [evolve, fitness("GET"), fitness("POST"), convergence];

/** Several islands are shown as one population. */
function describeOptimizer(served: ServedExperiment, readError: string | null): Optimizer {
  const { generations, objectives, best, islands, jobs, state, note } = served.watch.status();
  const { name, direction } = at(objectives, 0);
  const latest = generations.flatMap(({ history }) => history.at(-1) ?? []);
  const length = Math.max(0, ...generations.map(({ history }) => history.length));
  const bestOf = (generation: number): number | null => {
    const values = generations.flatMap(({ history }) => (history[generation] ?? history.at(-1))?.best ?? []);
    return values.length === 0 ? null : Math[direction](...values);
  };
  const { evolution } = served.watch.state.header;
  const trials = evolution?.trials?.length ?? 0;
  const isGenerational = generations.length > 0;
  return {
    current_generation: isGenerational ? Math.max(...generations.map(({ generation }) => generation)) : null,
    best_fitness: metricOf(best?.objectives ?? {}, name) ?? null,
    fitness_history: Array.from({ length }, (_, generation) => bestOf(generation)),
    converged: trials === 0 && isGenerational && generations.every(({ converged }) => converged),
    trials,
    improvement_rate: latest.length > 0 ? Math.max(...latest.map(({ improvementRate }) => improvementRate)) : null,
    population_diversity: latest.length > 0 ? mean(latest.map(({ diversity }) => diversity)) : null,
    elite_count: sum(isGenerational ? latest.map(({ eliteCount }) => eliteCount) : islands.map(({ elites }) => elites)),
    evolution: evolution?.number ?? null,
    evolving: served.isEvolving,
    jobs: jobs.total,
    error: readError ?? served.evolutionError ?? (state === "failed" && !served.isEvolving ? note : null),
  };
}
