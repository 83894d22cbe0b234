// Proposes genes for the values that a file holds, for the user to adjust.

import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { codeOf, genesSchema, UserError } from "../../contract";
import { type FoundGene, findGenes } from "../../gene-files";
import { decodeText } from "../../host";
import type { FlagsGene, Gene, NumberGene } from "../../search";

const LEVELS = ["-O1", "-O2", "-O3", "-Os"];
/** gcc and clang both know these, and none changes what a correct program computes. */
const COMPILER_FLAGS = ["-funroll-loops", "-fomit-frame-pointer", "-flto"];

export interface GeneProposal {
  readonly key: string;
  /** The present value, as text. */
  readonly now: string;
  /** For a string it has only the present value: the alternatives are the user's to add. */
  readonly gene: Gene;
}

/** `file` is relative to `dir`. Throws when it cannot be read, or holds nothing to tune. */
export async function proposeGenesIn(dir: string, file: string): Promise<GeneProposal[]> {
  if (!genesSchema.safeParse({ [file]: {} }).success)
    throw new UserError(`${file} is not inside the config's folder.`, "Give a path from that folder.", "bad-call");
  const bytes = await readFile(join(dir, file)).catch((error) => {
    throw new UserError(
      `${file} cannot be read (${codeOf(error)}).`,
      "Give a path from the config's folder.",
      "bad-call",
    );
  });
  const proposals = findGenes(posix.normalize(file), decodeText(bytes).text)
    .filter(({ value }) => value !== "")
    .map(proposeGene)
    .filter(({ key, gene }) => genesSchema.safeParse({ [file]: { [key]: gene } }).success);
  if (proposals.length > 0) return proposals;
  throw new UserError(
    `No named value was found in ${file}.`,
    'Choose another file, or give a gene a "pattern" in the config.',
    "bad-call",
  );
}

export function proposeGene({ key, value, unit }: FoundGene): GeneProposal {
  const now = (typeof value === "string" ? value : JSON.stringify(value)) + (unit ?? "");
  if (typeof value === "number") return { key, now, gene: { ...rangeAround(value), ...(unit && { unit }) } };
  return { key, now, gene: flagsOf(value) ?? otherGene(value) };
}

/** Of a compiler's flags, only those that optimise are proposed: warnings, paths and definitions stay. */
function flagsOf(value: FoundGene["value"]): FlagsGene | null {
  const words = typeof value === "string" ? value.split(/\s+/) : Array.isArray(value) ? value.map(String) : [];
  const level = words.findLast((word) => /^-O(?:\d|[sgz]|fast)?$/.test(word));
  if (level) {
    const present = words.filter((word) =>
      /^-f(?:no-)?(?:unroll|omit|lto|inline|tree|plt|vectorize)[\w-]*$/.test(word),
    );
    return { type: "flags", options: [[...new Set([...LEVELS, level])], ...new Set([...present, ...COMPILER_FLAGS])] };
  }
  // A flag that is followed by a word may need that word.
  const alone = words.filter(
    (word, index) => /^--?[a-z][\w:+=.,-]*$/i.test(word) && !/^[^-]/.test(words[index + 1] ?? ""),
  );
  return alone.length > 0 ? { type: "flags", options: [...new Set(alone)] } : null;
}

function otherGene(value: Exclude<FoundGene["value"], number>): Gene {
  if (typeof value === "boolean") return { type: "bool" };
  if (typeof value === "string") return { type: "choice", values: [value] };
  const values = [...new Set(value)];
  return { type: "list", values, minLength: 1, maxLength: value.length, unique: values.length === value.length };
}

function rangeAround(value: number): NumberGene {
  if (Number.isSafeInteger(value * 4) && Number.isInteger(value)) {
    if (value < 4) return { type: "int", min: Math.min(value * 4, value > 1 ? 1 : 0), max: value < 0 ? 0 : 10 };
    return { type: "int", min: Math.ceil(value / 4), max: value * 4, log: true };
  }
  const times = (factor: number): number => Number((value * factor).toPrecision(3));
  if (value < 0) return { type: "float", min: times(4), max: 0 };
  if (value < 0.1) return { type: "float", min: times(0.1), max: times(10), log: true };
  return value < 1 ? { type: "float", min: 0, max: 1 } : { type: "float", min: times(0.25), max: times(4), log: true };
}
