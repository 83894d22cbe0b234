// Turns a profiler's stacks into the hottest functions of the editable code.

import { realpathSync } from "node:fs";
import { parse, relative, resolve } from "node:path";
import type { HotSpot } from "../../contract";
import { clip } from "../../present";
import type { Frame, Stack } from "./profiler";
import { linesOf, sourceFinder } from "./sources";

const MAX_HOT_SPOTS = 10;
const SMALLEST_SHARE = 0.01;
/** Less time than this is a handful of samples, which say nothing. */
const FEWEST_MS = 20;

const STANDARD_LIBRARY = /^<?(std|core|alloc|runtime|__gnu_cxx)(::|\.)/;
/** After a keyword, or as in C: after a type or at the start of a line, and with no semicolon before the body. */
const DEFINITION =
  /\b(?:fn|func|def|function)\s+(?:\([^)]*\) )?(\w+)|^(?!\s*(?:return|else|new|await)\b)(?:\s*\w[\w\s:<>,*&[\]]*[\s*&:])?(\w+) ?\([^;{]*(?:\{|$)/;

type Place = Omit<HotSpot, "share">;

/** Each stack counts for its innermost editable function. `editable` are paths from `dir`. */
export function findHotSpots(stacks: readonly Stack[], dir: string, editable: readonly string[]): HotSpot[] {
  const locate = locator(realpathSync.native(dir), editable);
  const times = new Map<Place, number>();
  let total = 0;
  for (const { frames, ms } of stacks) {
    const place = frames.reduce<Place | null>((found, frame) => found ?? locate(frame), null);
    if (!place) continue;
    times.set(place, (times.get(place) ?? 0) + ms);
    total += ms;
  }
  return [...(total < FEWEST_MS ? [] : times)]
    .map(([place, ms]) => ({ ...place, share: Math.round((1000 * ms) / total) / 1000 }))
    .filter(({ share }) => share >= SMALLEST_SHARE)
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_HOT_SPOTS);
}

/** Gives the same object for every frame of one function. */
function locator(dir: string, editable: readonly string[]): (frame: Frame) => Place | null {
  const isEditable = new Set(editable);
  const [byFrame, byFunction] = [new Map<string, Place | null>(), new Map<string, Place>()];
  let definitions: Place[] | undefined;
  const sourceOf = sourceFinder(dir, editable);
  const find = ({ name, place: seen }: Frame): Place | null => {
    const ran = seen && { ...seen, file: relative(dir, resolve(dir, seen.file)).replaceAll("\\", "/") };
    const place = ran && (isEditable.has(ran.file) ? ran : sourceOf(ran));
    if (ran && !place) return null;
    const file = place?.file;
    definitions ??= definitionsIn(dir, editable);
    if (name === null)
      return definitions.findLast((one) => one.file === file && one.line <= (place?.line ?? 0)) ?? null;
    if (STANDARD_LIBRARY.test(name)) return null;
    const plain = name.replace(/\.(constprop|isra|part|cold|lto_priv)\b.*|::h[\da-f]{16}$|(?<=[\w>])\(.*/, "");
    const word = /(\w+)(?:<.*>|\[.*\])?$/.exec(plain.slice(-200))?.[1] ?? "";
    const defined = definitions.filter((one) => one.name === word);
    if (place && file) {
      // A transpiler or a sample moves the line, so the nearest definition of that name in the file is better.
      const lines = defined.flatMap((one) => (one.file === file ? [one.line] : []));
      const [line = place.line] = lines.sort((a, b) => Math.abs(a - place.line) - Math.abs(b - place.line));
      return { name: clip(name || "(anonymous)", 100), file, line };
    }
    const best = defined.find((one) => plain.toLowerCase().includes(parse(one.file).name.toLowerCase())) ?? defined[0];
    return best ? { ...best, name: clip(plain, 100) } : null;
  };
  return (frame) => {
    const key = `${frame.name} ${frame.place?.file} ${frame.place?.line}`;
    if (!byFrame.has(key)) {
      const found = find(frame);
      const id = JSON.stringify(found);
      if (found && !byFunction.has(id)) byFunction.set(id, found);
      byFrame.set(key, byFunction.get(id) ?? null);
    }
    return byFrame.get(key) ?? null;
  };
}

function definitionsIn(dir: string, files: readonly string[]): Place[] {
  const definitions: Place[] = [];
  for (const file of files) {
    for (const [index, row] of linesOf(dir, file).entries()) {
      const [, afterKeyword, name = afterKeyword] = DEFINITION.exec(row.slice(0, 200).trimEnd()) ?? [];
      if (name) definitions.push({ name, file, line: index + 1 });
    }
  }
  return definitions;
}
