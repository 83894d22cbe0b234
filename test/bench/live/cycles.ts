import { Arms } from "../../../src/live/arms";
import { nextLineup } from "../../../src/live/lineup";
import { bestRecorded } from "../../../src/records/best-recorded";
import { goalOf, knownMetrics } from "../../../src/records/goal";
import { leavesOf } from "../../../src/records/layout";
import { createScorer } from "../../../src/records/score";
import { Tally } from "../../../src/records/tally";
import { MAX_TRIALS, planTrials } from "../../../src/records/trials/plan";
import { mean, sum } from "../../../src/search/arrays";
import { genomeKey } from "../../../src/search/genes/encode";
import { randomValue } from "../../../src/search/genes/operators";
import { hashText } from "../../../src/search/hash";
import { Random } from "../../../src/search/random";
import { ArmsJournal } from "../../../src/store/outcomes/journal";
import { memoryDisk } from "../../support/simulation";

const REQUESTS_PER_CYCLE = 1000;

/**
 * The root runs alone for one cycle. Ten cycles follow, then the optimum moves, and five more follow. Then the busiest
 * arm fails every request. Gains are shares of the way from the root's true fitness to the optimum's.
 */
export async function runCycles(service, start, seed, lengths = { before: 10, after: 5 }) {
  const random = new Random(seed, "noise");
  const tuner = await start(service, seed);
  const serve = async (count, deadKey = null) => {
    const genomes = [];
    for (let request = 0; request < count; request++) {
      const { genome, report } = tuner.select();
      genomes.push(genome);
      await report(genomeKey(genome) === deadKey ? { success: false, metrics: {} } : service.run(genome, random));
    }
    return genomes;
  };
  const againstRoot = [];
  let traffic = await serve(REQUESTS_PER_CYCLE);
  const cycles = async (count) => {
    const [root, best] = [service.fitnessOf(service.root), service.bestFitness()];
    const gains = [];
    while (gains.length < count) {
      await tuner.evolve();
      traffic = await serve(REQUESTS_PER_CYCLE);
      const gain = mean(traffic.map(service.fitnessOf)) - root;
      againstRoot.push(gain / Math.abs(root));
      gains.push(best > root ? gain / (best - root) : 0);
    }
    return gains;
  };
  const before = await cycles(lengths.before);
  service.move();
  const after = await cycles(lengths.after);

  const keys = traffic.slice(-200).map(genomeKey);
  const countOf = (all, key) => all.filter((other) => other === key).length;
  const [deadKey] = [...new Set(keys)].sort((a, b) => countOf(keys, b) - countOf(keys, a));
  const lastHundred = (await serve(300, deadKey)).slice(-100).map(genomeKey);
  return {
    gainInCycle3: before[2],
    gainAtEnd: before.at(-1),
    gainAfterMove: after.at(-1),
    worstCycle: Math.min(...againstRoot),
    deadShare: countOf(lastHundred, deadKey) / 100,
  };
}

/** With the server's defaults. The genetic search is left out: it adds at most two trials to a cycle. */
export async function startLoreley({ config, layout, root }, seed) {
  const genomes = new Map();
  const toOffer = (genome) => {
    const id = [0, 1].map((salt) => hashText(genomeKey(genome), salt).toString(16)).join("");
    genomes.set(id, genome);
    return { id, commit: id, genes: {} };
  };
  const policy = {
    goal: goalOf(config.search, layout.settings, {}),
    root: toOffer(root).commit,
    maxArms: 8,
    trialShare: 0.2,
    knownMetrics: ({ id }) => knownMetrics(layout, leavesOf(layout.genes, genomes.get(id))),
  };
  const arms = await Arms.open("bench", await ArmsJournal.open(memoryDisk()), policy, new Random(seed, "sampler"));
  await arms.adopt(policy, { source: "", arms: [toOffer(root)], waiting: [] });
  const tally = new Tally(layout);
  let [timeMs, evolution] = [0, 0];
  return {
    select() {
      const { arm, decision } = arms.select();
      const genome = genomes.get(arm.id);
      const report = ({ success, metrics }) => {
        const values = layout.metrics.map((name) => (name === "success" ? Number(success) : (metrics[name] ?? null)));
        tally.add({ leaves: leavesOf(layout.genes, genome), metrics: values, timeMs: ++timeMs });
        return arms.record(decision, { success, metrics, timeMs });
      };
      return { genome, report };
    },
    async evolve() {
      const evidence = { layout, snapshot: tally.snapshot() };
      const score = createScorer(evidence);
      const trials = planTrials(config.search, root, evidence, ++evolution, MAX_TRIALS);
      const incumbents = arms.established();
      const contenders = [
        ...bestRecorded(config.search, evidence, score),
        ...incumbents.map(({ id }) => genomes.get(id)),
        ...trials,
      ].map((genome) => {
        const { metrics, evidence } = score(genome).measurement ?? {};
        return { offer: toOffer(genome), genome, score: metrics?.fitness ?? null, hasRun: evidence?.hasRun ?? false };
      });
      await arms.adopt(policy, {
        source: "",
        ...nextLineup({ contenders, root: toOffer(root), trials }, incumbents, policy),
      });
    },
  };
}

/**
 * Thompson sampling on fitness over eight arms, with no cap. Each cycle keeps the four best, forgets the cycle before,
 * and adds configurations drawn at random. A failed request without metrics counts as the lowest fitness so far.
 */
export function startRandomArms({ config, layout, root }, seed) {
  const random = new Random(seed, "random arms");
  const { merit } = goalOf(config.search, layout.settings, {});
  const armOf = (genome) => ({ genome, count: 0, sum: 0, squares: 0 });
  const meanOf = (arm) => (arm.count > 0 ? arm.sum / arm.count : -Number.MAX_VALUE);
  let arms = [armOf(root)];
  let lowest = 0;
  const draw = (arm) => {
    if (arm.count < 3) return Infinity;
    const scatter = sum(arms.map(({ count, sum, squares }) => (count > 0 ? squares - sum ** 2 / count : 0)));
    return (
      meanOf(arm) + random.normal() * Math.sqrt(Math.max(0, scatter) / sum(arms.map(({ count }) => count)) / arm.count)
    );
  };
  return {
    select() {
      const draws = arms.map(draw);
      const arm = arms[draws.indexOf(Math.max(...draws))];
      const report = ({ success, metrics }) => {
        const all = {
          ...metrics,
          success: Number(success),
          ...knownMetrics(layout, leavesOf(layout.genes, arm.genome)),
        };
        const measured = merit.offset + sum(merit.terms.map(({ metric, factor }) => factor * all[metric]));
        const fitness = Number.isNaN(measured) ? lowest : measured;
        lowest = Math.min(lowest, fitness);
        Object.assign(arm, { count: arm.count + 1, sum: arm.sum + fitness, squares: arm.squares + fitness ** 2 });
      };
      return { genome: arm.genome, report };
    },
    evolve() {
      arms = arms
        .sort((a, b) => meanOf(b) - meanOf(a))
        .slice(0, 4)
        .map(({ genome }) => armOf(genome));
      while (arms.length < 8) arms.push(armOf(config.search.genes.map(({ gene }) => randomValue(gene, random))));
    },
  };
}
