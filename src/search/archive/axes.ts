import { at, mean, sum } from "../arrays";
import { featureNames, featuresOf } from "../genes/encode";
import type { Gene } from "../genes/types";
import type { SearchSettings } from "../settings";
import type { Candidate } from "../trial";
import type { IslandState } from "./island-state";
import { locate, PROJECTED_RANGE } from "./locate";

export interface Axis {
  readonly label: string;
  readonly min: number;
  readonly max: number;
}

export interface AxisSample {
  readonly candidate: Candidate;
  /** The paths in which it differs from the root. */
  readonly files: readonly string[];
}

/** How strongly a gene or a path goes with the high end of an axis; negative for the low end. */
interface Influence {
  /** What holds at the high end, in words. */
  readonly phrase: string;
  readonly weight: number;
}

interface Placed {
  readonly position: number;
  readonly files: readonly string[];
}

const MAX_NAME_LENGTH = 28;

/** A label such as "higher level, cache off" says what candidates have at the high end of the axis. */
export function describeAxes(settings: SearchSettings, state: IslandState, samples: readonly AxisSample[]): Axis[] {
  if (settings.measures) return settings.measures.map(({ name, min, max }) => ({ label: name, min, max }));
  const { projection } = state;
  if (!projection) {
    return Array.from({ length: settings.archive.dimensions }, () => ({ label: "warming up", ...PROJECTED_RANGE }));
  }
  const features = featureNames(settings.genes);
  const genesOfFeatures = settings.genes.flatMap(({ gene }) => featuresOf(gene).map(() => gene));
  const located = samples.flatMap(({ candidate, files }) => {
    const location = locate(settings, state, candidate);
    return location ? [{ measures: location.measures, files }] : [];
  });
  return projection.components.map((component, axis) => {
    if (at(projection.deviations, axis) === 0) return { label: "no variation", ...PROJECTED_RANGE };
    const genes = features.map((name, index) => {
      const weight = component[index] ?? 0;
      return { phrase: genePhrase(name, at(genesOfFeatures, index), weight > 0), weight };
    });
    const influences =
      sum(genes.map(({ weight }) => weight ** 2)) >= 0.5
        ? genes
        : pathInfluences(located.map(({ measures, files }) => ({ position: at(measures, axis), files })));
    return { label: labelOf(influences) || `code changes ${axis + 1}`, ...PROJECTED_RANGE };
  });
}

/** What it means that a feature is high or low. A choice among many has features named "key=value" or "key bit 2". */
function genePhrase(feature: string, gene: Gene, isHigh: boolean): string {
  if (gene.type === "map") return genePhrase(feature, gene.of, isHigh);
  if (gene.type === "bool") return `${shortened(feature)} ${isHigh ? "on" : "off"}`;
  if (gene.type === "choice") {
    if (gene.values.length <= 2) return `${shortened(feature)} is ${gene.values.at(isHigh ? -1 : 0)}`;
    if (feature.includes("=")) return feature.replace("=", isHigh ? " is " : " is not ");
    if (/ bit \d+$/.test(feature)) return `other choices of ${shortened(feature.replace(/ bit \d+$/, ""))}`;
  }
  return `${isHigh ? "higher" : "lower"} ${shortened(feature)}`;
}

/** For each end of the axis, the file or folder whose being changed correlates most with lying there. */
function pathInfluences(samples: readonly Placed[]): Influence[] {
  const centre = mean(samples.map(({ position }) => position));
  const tallies = new Map<string, { count: number; offset: number }>();
  for (const { position, files } of samples) {
    for (const path of new Set(files.flatMap(withFolders))) {
      const { count, offset } = tallies.get(path) ?? { count: 0, offset: 0 };
      tallies.set(path, { count: count + 1, offset: offset + position - centre });
    }
  }
  // This is Pearson's correlation but for a factor that all paths share.
  const all = [...tallies]
    .filter(([, { count }]) => count < samples.length)
    .map(([name, { count, offset }]) => ({ name, weight: offset / Math.sqrt(count * (samples.length - count)) }));
  return [1, -1].flatMap((sign) =>
    all
      .filter(({ weight }) => sign * weight > 0)
      .sort((a, b) => sign * (b.weight - a.weight) || b.name.length - a.name.length)
      .slice(0, 1)
      .map(({ name, weight }) => ({ phrase: `${sign > 0 ? "edits" : "no edits"} to ${shortened(name)}`, weight })),
  );
}

/** "a/b/c.js" gives "a/", "a/b/" and itself. */
function withFolders(path: string): string[] {
  return [...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)), path];
}

/** The strongest influence, and the next if it is at least half as strong. */
function labelOf(influences: readonly Influence[]): string {
  const ranked = influences.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, 2);
  return ranked
    .filter(({ weight }) => 2 * Math.abs(weight) >= Math.abs(at(ranked, 0).weight))
    .map(({ phrase }) => phrase)
    .join(", ");
}

function shortened(name: string): string {
  const characters = [...name];
  return characters.length > MAX_NAME_LENGTH ? `…${characters.slice(1 - MAX_NAME_LENGTH).join("")}` : name;
}
