// Leads from a line of a built file back to the editable code, where no source map does.

import { lstatSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Frame } from "./profiler";

const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_BUILT_BYTES = 16 * 1024 * 1024;
/** So many lines in a row are unlikely to be the same by chance. */
const MATCHING_LINES = 4;
const OTHERS_CODE = /^\.\.\/|(?:^|\/)(?:node_modules|site-packages)\//;

type Place = NonNullable<Frame["place"]>;

/** None for a file that is missing or too large. */
export function linesOf(dir: string, file: string, maxBytes = MAX_SOURCE_BYTES): string[] {
  const stats = lstatSync(join(dir, file), { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= maxBytes ? readFileSync(join(dir, file), "latin1").split("\n") : [];
}

/** A build that joins or copies files keeps their lines, so those are looked up. Paths start at `dir`. */
export function sourceFinder(dir: string, editable: readonly string[]): (built: Place) => Place | undefined {
  const builtLines = new Map<string, string[]>();
  let sources: Map<string, Place> | undefined;
  return ({ file, line }) => {
    if (isAbsolute(file) || OTHERS_CODE.test(file)) return undefined;
    if (!builtLines.has(file)) builtLines.set(file, linesOf(dir, file, MAX_BUILT_BYTES));
    const passage = passageAt(builtLines.get(file) ?? [], line);
    if (passage.trim() === "") return undefined;
    sources ??= new Map(
      editable.flatMap((source) =>
        linesOf(dir, source).map((_, index, all) => [passageAt(all, index + 1), { file: source, line: index + 1 }]),
      ),
    );
    return sources.get(passage);
  };
}

function passageAt(lines: readonly string[], line: number): string {
  return lines
    .slice(line - 1, line - 1 + MATCHING_LINES)
    .map((text) => text.trim())
    .join("\n");
}
