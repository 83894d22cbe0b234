// Adds the key of a gene with a `default`, when a candidate needs another value.
import { UserError } from "../contract";
import { at, type FlagsGene, type Scalar, type ScalarGene } from "../search";
import { deepestMap, type KeyPath } from "./keys";
import type { Edit } from "./nodes";
import { candidates, locate, type ParsedFile, type Place, parseFile } from "./parsed-file";
import { readScalar } from "./values/scalars";
import { textOf } from "./values/units";

/** Each try parses the file again. */
const MAX_COMMENTS_TRIED = 8;

/** The edit after which the file sets the key: it uncomments a line that would, or else adds one. */
export function addKey(file: ParsedFile, path: KeyPath, gene: ScalarGene | FlagsGene, value: Scalar): Edit {
  const { text, root, format } = file;
  const uncommented = commentMarks(text, at(path.parts, path.parts.length - 1)).find((edit) =>
    holdsAfter(file, edit, (changed) => isValueOf(gene, locate(changed, path))),
  );
  if (uncommented) return uncommented;
  const unit = "unit" in gene ? gene.unit : undefined;
  const added = format.add?.({ text, root, parts: path.parts, value: unit ? `${value}${unit}` : value });
  const isSetOnce = (changed: ParsedFile): boolean => candidates(changed, path).length === 1;
  if (added && !isBelowNull(file, path) && holdsAfter(file, added, isSetOnce)) return added;
  throw new UserError(
    `${file.name} does not set "${path.parts.join(".")}", and it is not clear where to add it.`,
    "Start the key with its block or section. Or write it where it belongs, also as a comment, and commit the file.",
    "bad-gene",
  );
}

/** Adding `a.n` beside an empty `a:` would set `a` twice. */
function isBelowNull({ root }: ParsedFile, { parts }: KeyPath): boolean {
  if (root.kind !== "map") return false;
  const { map, rest } = deepestMap(root, parts);
  return map.entries.get(at(rest, 0))?.some(({ kind }) => kind === "other") ?? false;
}

/** Edits that each remove the comment mark from one line that starts like a setting of this name. */
function commentMarks(text: string, name: string): Edit[] {
  const marks = text.matchAll(/^([ \t]*)((?:#+|;|\/\/|--) ?)(?=(.{0,200}))/gm);
  return Array.from(marks)
    .filter(
      ({ 3: rest = "" }) =>
        rest
          .toLowerCase()
          .split(/[^\w-]+/, 5)
          .includes(name.toLowerCase()) && !/^\s*\w+ [a-z]+ [a-z]+ [a-z]+ /i.test(rest),
    )
    .slice(0, MAX_COMMENTS_TRIED)
    .map(({ index, 1: indent = "", 2: mark = "" }) => ({
      start: index + indent.length,
      end: index + indent.length + mark.length,
      text: "",
    }));
}

/** Tells a commented-out setting from prose that starts with its name, such as "# maxmemory <bytes>". */
function isValueOf(gene: ScalarGene | FlagsGene, place: Place): boolean {
  // The comment's other flags would come to life with it.
  if (gene.type === "flags") return textOf(place.node) === gene.default;
  const value = readScalar(place, gene);
  return gene.type !== "choice" || gene.values.includes(value) || value === gene.default;
}

function holdsAfter({ name, text, format }: ParsedFile, edit: Edit, test: (changed: ParsedFile) => boolean): boolean {
  try {
    return test(parseFile(name, text.slice(0, edit.start) + edit.text + text.slice(edit.end), format));
  } catch (error) {
    // The edit broke the file's syntax, or did not give the key a value of the gene's type.
    if (error instanceof UserError) return false;
    throw error;
  }
}
