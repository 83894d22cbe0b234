import * as z from "zod";
import type { GenerationalSettings } from "../../search";

const share = z.number().min(0).max(1);

const species = z.strictObject({
  threshold: z.number().positive().default(3).describe("The compatibility distance at which a new species begins."),
  minSize: z.number().int().min(1).default(2).describe("The fewest members that a species is given."),
  staleGenerations: z.number().int().min(1).default(15).describe("Cull a species that has not improved for this long."),
});

const graph = z.strictObject({
  addNodeRate: share.default(0.03).describe("The chance that a child's graph gains a node."),
  addConnectionRate: share.default(0.3).describe("The chance that a child's graph gains a connection."),
  weightStep: z.number().positive().max(100).default(1).describe("The standard deviation of a weight's mutation."),
});

export const generationalSchema: z.ZodType<GenerationalSettings> = z.strictObject({
  population: z.number().int().min(2).max(10_000).default(24).describe("Members of each island's population."),
  generations: z.number().int().min(1).max(100_000).default(100).describe("The most generations."),
  tournament: z.number().int().min(1).max(1000).default(3).describe("Members that compete for each parent's place."),
  crossoverRate: share.default(0.85).describe("The share of children that have two parents."),
  mutationRate: share.default(0.12).describe("The chance that each gene of a child mutates."),
  elitism: z
    .number()
    .min(0)
    .refine((value) => value <= 1 || Number.isInteger(value), "must be a share up to 1, or a whole number of members")
    .default(0.1)
    .describe("What passes on unchanged, of each species or the population: a share up to 1, or a count from 2."),
  plateau: z
    .strictObject({
      threshold: z.number().min(0).default(0.01).describe("The least relative gain that keeps an island going."),
      generations: z.number().int().min(1).default(10).describe("The generations over which that gain is summed."),
    })
    .prefault({})
    .describe("When an island has converged."),
  target: z.number().optional().describe("An island also stops once its first objective is this good."),
  species: z
    .union([z.boolean(), species])
    .default(false)
    .transform((value) => (value === true ? species.parse({}) : value || null))
    .describe("Breed within species, which protects new structure: true, or their settings."),
  graph: graph.prefault({}).describe("How graph genes mutate."),
});
