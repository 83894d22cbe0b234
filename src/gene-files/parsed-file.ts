import { closest, distance } from "fastest-levenshtein";
import { UserError } from "../contract";
import { formatOf } from "./formats/formats";
import { descendants, findNodes, type KeyPath, printKey } from "./keys";
import { type Format, Malformed, type ValueNode } from "./nodes";

const MAX_CHARACTERS = 2 * 1024 * 1024;
const MAX_LINES_NAMED = 10;

export interface ParsedFile {
  readonly name: string;
  readonly text: string;
  readonly format: Format;
  readonly root: ValueNode;
}

/** The one value that a key names. */
export interface Place {
  readonly file: ParsedFile;
  readonly key: string;
  readonly node: ValueNode;
}

/** `given` is for a file that is read by patterns, and may be in no format at all. */
export function parseFile(name: string, original: string, given?: Format): ParsedFile {
  if (original.length > MAX_CHARACTERS) {
    throw new UserError(
      `${name} is larger than 2 MiB, the limit for a file with genes.`,
      "Move the values to a smaller file.",
      "bad-gene",
    );
  }
  // No offset moves, and edits go to the original.
  const text = original.replace(/\r(?!\n)/g, "\n");
  const format = given ?? formatOf(name, text);
  try {
    return { name, text, format, root: format.parse(text) };
  } catch (error) {
    if (error instanceof Malformed) {
      throw new UserError(
        `${name}:${lineAt(text, error.offset)} ${error.message}.`,
        `Correct ${name} and commit it.`,
        "bad-gene",
      );
    }
    // The libraries recurse, and run out of stack.
    if (error instanceof RangeError)
      throw new UserError(`${name} nests too deeply.`, "Move the values to a simpler file.", "bad-gene");
    throw error;
  }
}

/** Every value that the key could mean. */
export function candidates({ root, format }: ParsedFile, path: KeyPath): ValueNode[] {
  const exact = findNodes(root, path);
  if (exact.length > 0 || root.kind !== "map" || !format.alsoMeans) return exact;
  const key = path.parts.join(".");
  return [...root.entries].flatMap(([name, nodes]) => (format.alsoMeans?.(key, name) ? nodes : []));
}

export function locate(file: ParsedFile, path: KeyPath): Place {
  const key = path.isDotted ? path.parts.join(".") : printKey(path.parts);
  const nodes = candidates(file, path);
  const [node] = nodes;
  if (!node) throw missingKey(file, key);
  if (nodes.length === 1) return { file, key, node };
  const lines = nodes.slice(0, MAX_LINES_NAMED).map(({ start }) => lineAt(file.text, start));
  throw new UserError(
    `${file.name} sets "${key}" ${nodes.length} times, on lines ${lines.sort((a, b) => a - b).join(", ")}.`,
    'A gene needs exactly one place: give it a longer key or a "pattern" that matches only that place, or remove the others and commit the file.',
    "bad-gene",
  );
}

function missingKey(file: ParsedFile, key: string): UserError {
  const known = Array.from(descendants(file.root), ([parts]) => parts.join("."));
  const nearest = known.find((name) => name.endsWith(`.${key}`)) ?? closest(key, ["", ...known]);
  const isNear = nearest.endsWith(`.${key}`) || distance(key.toLowerCase(), nearest.toLowerCase()) < key.length / 2;
  return new UserError(
    `${file.name} does not set "${key}".${isNear ? ` Did you mean "${nearest}"?` : ""}`,
    `Correct the key under "genes". If it is absent or commented out, give the gene a "default"; if it is inside a string or other text, a "pattern".`,
    "bad-gene",
  );
}

/** `cause` completes "The key ...". */
export function refusal({ file, key, node }: Place, cause: string, remedy: string): UserError {
  return new UserError(`${file.name}:${lineAt(file.text, node.start)}: "${key}" ${cause}.`, remedy, "bad-gene");
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
