import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { gatherRecords } from "../../src/records/gather";
import { leavesOf } from "../../src/records/layout";
import { createScorer } from "../../src/records/score";
import { findImplausibleJump } from "../../src/search/standings/judge";
import { createTemplate, listTemplates } from "../../src/setup/templates";
import { loadExperiment } from "../../src/views/load";
import { scratchFolder } from "../support/repository";
import { startSearch } from "../support/search-run";

const NAMES = [
  "adversarial-verification",
  "data-curation",
  "fleet",
  "model-routing",
  "prompt-template",
  "rag-retrieval",
  "team-composition",
  "workflow",
];

async function openTemplate(name) {
  const dir = scratchFolder();
  await createTemplate(inject("packageDir"), name, dir);
  const experiment = await loadExperiment(join(dir, "loreley.json"));
  const { search, evaluator } = experiment.config;
  const { layout, snapshot, warnings } = await gatherRecords(experiment, evaluator.records, {}, []);
  const read = (file) => readFileSync(join(dir, file), "utf8");
  const toGenome = (values) => search.genes.map(({ key }) => key.split(".").reduce((part, name) => part[name], values));
  const { optimum } = JSON.parse(read("synthetic.json"));
  return {
    search,
    layout,
    warnings,
    read,
    score: createScorer({ layout, snapshot }),
    root: toGenome(JSON.parse(read("config.json"))),
    planted: search.genes.map(({ key }) => optimum[key]),
  };
}

test("there are eight templates, each with a description", async () => {
  const templates = await listTemplates(inject("packageDir"));
  expect(templates.map(({ name }) => name)).toEqual(NAMES);
  for (const { description } of templates) expect(description).toMatch(/^[A-Z].{20,120}\.$/);
});

test.each(NAMES)("%s recovers the optimum that is planted in its synthetic records", async (name) => {
  const { search, layout, warnings, read, score, root, planted } = await openTemplate(name);
  expect(warnings).toEqual([]);
  expect(search.strategy).toBe("generational");
  expect(read("synthetic-records.csv")).toMatch(/^source,.*\n(synthetic,.*\n){4000}$/);

  const { history } = startSearch(search, root, (genome) => score(genome).measurement?.metrics ?? null).run();
  const [best] = history.trials
    .flatMap(({ outcome }) => outcome.candidate ?? [])
    .sort((a, b) => b.scores[0] - a.scores[0]);
  // A first run should not be warned that its gain is too good to be true.
  expect(findImplausibleJump(search.objectives, history.root.metrics, best.metrics)).toBeNull();
  const [found, wanted] = [best.genome, planted].map((genome) => leavesOf(layout.genes, genome));
  for (const [index, { name, gene }] of layout.genes.entries()) {
    if (gene.type === "list") expect(found[index].toSorted(), name).toEqual(wanted[index].toSorted());
    else if (gene.type === "choice" || gene.type === "bool") expect(found[index], name).toBe(wanted[index]);
    else expect(Math.abs(found[index] - wanted[index]) / (gene.max - gene.min), name).toBeLessThanOrEqual(0.2);
  }
});

test("a team is scored for its families, and may not hold a model twice", async () => {
  const { search, score } = await openTemplate("team-composition");
  const metricsOf = (...team) => score([team]).measurement.metrics;
  expect(metricsOf("opus", "sonnet", "haiku").diversity).toBeCloseTo(1 / 3);
  const { quality, cost, diversity, fitness } = metricsOf("opus", "gemini-pro", "llama-70b", "mistral-large");
  expect(diversity).toBe(1);
  expect(fitness).toBeCloseTo(0.5 * quality + 0.3 - (0.2 * cost) / 0.1, 9);
  expect(metricsOf("opus", "gemini-pro", "llama-70b", "opus").distinct_members).toBe(0.75);
  expect(search.constraints).toEqual([{ name: "distinct_members", min: 1 }]);
  expect(search.genes[0].gene.unique).toBe(true);
});
