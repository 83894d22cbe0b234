import type { Experiment } from "../../contract";
import { changedFiles, git } from "../../git";
import { clip } from "../../present";
import { readBenchmark, readTexts } from "./benchmark";
import { addedLines, findSigns, literalsIn, type Sign } from "./signs";

const MAX_QUOTED_SIGNS = 8;

/** The signs of a shortcut in the diff from the root to a commit. */
export async function readSigns(experiment: Experiment, root: string, commit: string): Promise<Sign[]> {
  const {
    config,
    workspace: { top },
  } = experiment;
  const options = ["-p", "-U0", "--find-renames", "--no-ext-diff", "--no-textconv"];
  const lines = addedLines(await git(["diff-tree", ...options, root, commit], { cwd: top }));
  if (lines.length === 0) return [];

  const changed = (await changedFiles(top, root, commit)).flatMap(({ before }) => before ?? []);
  const [theirs, own] = [
    literalsIn(await readBenchmark(experiment, root)),
    literalsIn(await readTexts(top, root, changed)),
  ];
  const only = (kind: "numbers" | "strings"): Set<string> => {
    const literals = new Set(theirs[kind]);
    for (const literal of own[kind]) literals.delete(literal);
    return literals;
  };
  const metrics = config.search.objectives.map(({ name }) => name);
  return findSigns(lines, { numbers: only("numbers"), strings: only("strings") }, metrics);
}

/** Quotes the first line of each kind in each file. */
export function signsText(signs: readonly Sign[]): string {
  const firsts = [...new Map(signs.toReversed().map((sign) => [`${sign.kind} ${sign.path}`, sign])).values()];
  const quoted = signs.filter((sign) => firsts.includes(sign)).slice(0, MAX_QUOTED_SIGNS);
  return quoted
    .map(({ path, number, kind, text }) => `${path}:${number} ${kind}: ${clip(text.trim(), 160)}`)
    .join("\n");
}
