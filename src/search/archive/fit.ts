import { featureNames } from "../genes/encode";
import type { SearchSettings } from "../settings";
import type { Candidate } from "../trial";
import type { Projection } from "./island-state";
import { fitProjection } from "./pca";
import { sourceVector, usualChangeLength } from "./source-vector";

/** The most numbers that one PCA takes in, so that long embeddings are fitted on fewer candidates. */
const MAX_FITTED_VALUES = 40_000;
const MIN_FITTED_VECTORS = 32;

/**
 * New axes from the latest of the samples, which are in job order. Null unless every retained candidate has a source
 * vector that they can place: a refit must not lose an elite for want of one.
 */
export function fitAxes(
  settings: SearchSettings,
  samples: readonly Candidate[],
  retained: readonly Candidate[],
  previous: Projection | null,
): Projection | null {
  const changeLength = usualChangeLength(retained) || usualChangeLength(samples);
  const length = featureNames(settings.genes).length + changeLength;
  if (!retained.every((candidate) => sourceVector(settings.genes, candidate, length))) return null;
  const vectors = samples
    .slice(-Math.max(MIN_FITTED_VECTORS, Math.floor(MAX_FITTED_VALUES / Math.max(1, length))))
    .map((candidate) => sourceVector(settings.genes, candidate, length))
    .filter((vector) => vector !== null);
  if (vectors.length === 0) return null;
  return fitProjection(vectors, settings.archive.dimensions, previous);
}
