// Synthetic services with a known optimum, one for each template.
import { readdirSync, readFileSync } from "node:fs";
import { parseConfig } from "../../../src/contract/config/parse";
import { difference, positionOf } from "../../../src/records/difference";
import { goalOf, knownMetrics } from "../../../src/records/goal";
import { layoutOf, leavesOf } from "../../../src/records/layout";
import { clamp, mean, sum } from "../../../src/search/arrays";
import { randomValue } from "../../../src/search/genes/operators";
import { Random } from "../../../src/search/random";

export const TEMPLATES = readdirSync("templates");

/**
 * Each metric goes from its best at the optimum to its worst, as the template's synthetic.json says.
 * - "template": in step with the mean of the genes' differences, with the template's noise.
 * - "rough": genes matter unequally and multiply, the noise is four times as large, and 2% of requests fail without metrics.
 * - "tuned": as "template", but the root is the optimum, so that trials can only lose.
 */
export function createService(template, kind, seed) {
  const read = (file) => readFileSync(`templates/${template}/${file}`, "utf8");
  const config = parseConfig(read("loreley.json").replace("{", `{"seed": ${seed},`), "loreley.json");
  const { search, evaluator } = config;
  const layout = layoutOf(config, evaluator.records);
  const { merit } = goalOf(search, evaluator.records, {});
  const sample = JSON.parse(read("synthetic.json"));
  const values = JSON.parse(read("config.json"));
  let optimum = search.genes.map(({ key }) => sample.optimum[key]);
  const root =
    kind === "tuned"
      ? optimum
      : search.genes.map(({ key }) => key.split(".").reduce((part, name) => part[name], values));
  const random = new Random(seed, "service", template);
  const importance = layout.genes.map(() => Math.exp(random.normal()));

  const distanceOf = (genome) => {
    const [own, best] = [genome, optimum].map((one) => leavesOf(layout.genes, one));
    const gaps = layout.genes.map(({ gene }, index) =>
      difference(positionOf(gene, own[index]), positionOf(gene, best[index])),
    );
    if (kind !== "rough") return mean(gaps);
    return 1 - Math.exp((-2.5 * sum(gaps.map((gap, index) => importance[index] * gap ** 2))) / sum(importance));
  };
  const metricsAt = (distanceFor) =>
    Object.fromEntries(
      Object.entries(sample.metrics).map(([name, { best, worst, noise }]) => [
        name,
        best + (worst - best) * distanceFor(noise),
      ]),
    );
  const fitnessOf = (genome) => {
    const distance = distanceOf(genome);
    const metrics = { ...metricsAt(() => distance), ...knownMetrics(layout, leavesOf(layout.genes, genome)) };
    return merit.offset + sum(merit.terms.map(({ metric, factor }) => factor * metrics[metric]));
  };
  const anyGenome = () => search.genes.map(({ gene }) => randomValue(gene, random));
  return {
    config,
    layout,
    root,
    fitnessOf,
    /** A team's diversity counts too, so the planted optimum need not be the best. */
    bestFitness() {
      const others = Object.keys(evaluator.records.diversity).length > 0 ? Array.from({ length: 5000 }, anyGenome) : [];
      return Math.max(...[optimum, ...others].map(fitnessOf));
    },
    /** Moves the optimum to a configuration drawn at random. */
    move() {
      optimum = anyGenome();
    },
    /** A request's outcome. It succeeds as often as the template's "success" says, and else always. */
    run(genome, noiseRandom) {
      if (kind === "rough" && noiseRandom.chance(0.02)) return { success: false, metrics: {} };
      const distance = distanceOf(genome);
      const { success = 1, ...metrics } = metricsAt(
        (noise) => distance + (kind === "rough" ? 4 : 1) * noise * noiseRandom.normal(),
      );
      return { success: noiseRandom.chance(clamp(success, 0, 1)), metrics };
    },
  };
}
