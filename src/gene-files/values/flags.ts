// Reads and changes the flags of a `flags` gene, and leaves all other flags where they are.
import { at, type FlagsGene } from "../../search";
import type { Edit, ScalarNode } from "../nodes";
import { type Place, refusal } from "../parsed-file";
import { listEdits } from "./lists";
import { wrongType } from "./scalars";
import { textOf } from "./units";

/** White space between flags, which may be a backslash at the end of a line. */
const GAP = String.raw`(?:\s|\\\r?\n)`;

/** Stand-ins for white space that separates no flags. They are private-use characters, which no flag holds. */
const HIDDEN = { " ": "\ue000", "\t": "\ue001", "\n": "\ue002" };
/** A comment between the lines of a value, or a call such as Make's `$(filter-out -O2, $(A))`, three levels deep. */
const NOT_FLAGS = /(?<=\s)[#;].*\r?\n|\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g;

/** A text with flags in it, and how to put a changed text in its place. */
interface Holder {
  readonly text: string;
  readonly replace: (text: string) => Edit[];
}

export function readFlags(place: Place, gene: FlagsGene): string[] {
  const texts = holdersOf(place, gene).map(({ text }) => text);
  return flagsIn(texts.join(" "), gene);
}

/** The gene's flags that are on. Where several of one list are, the last counts, as it does for a compiler. */
export function flagsIn(text: string, gene: FlagsGene): string[] {
  const found = gene.options.flatMap((option) => [...text.matchAll(anyOf(option))].at(-1)?.[3] ?? []);
  return found.map((flag) => flag.replace(new RegExp(`${GAP}+`, "g"), " "));
}

export function flagEdits(place: Place, gene: FlagsGene, wanted: readonly string[]): Edit[] {
  const present = readFlags(place, gene);
  const holders = holdersOf(place, gene);
  const texts = holders.map(({ text }) => text);
  for (const option of gene.options) {
    const [before, after] = [present, wanted].map((flags) => [option].flat().find((flag) => flags.includes(flag)));
    if (before === after) continue;
    let unplaced = after;
    for (const [index, text] of texts.entries()) {
      const changed = text.replace(anyOf(option), (_, gap: string, quote: string) => {
        const replacement = unplaced ? gap + quote + unplaced + quote : "";
        unplaced = undefined;
        return replacement;
      });
      // Removing the first flag must not leave the space that followed it.
      texts[index] = /^\s/.test(text) ? changed : changed.replace(new RegExp(`^${GAP}+`), "");
    }
    // After all that is appended, where no flag that the gene does not know can override it.
    if (unplaced) texts.push([texts.pop(), unplaced].filter(Boolean).join(" "));
  }
  return holders.flatMap(({ text, replace }, index) => (texts[index] === text ? [] : replace(at(texts, index))));
}

/** Matches one of the flags as a whole word. The groups are the space before it, its quote if any, and the flag. */
function anyOf(option: string | readonly string[]): RegExp {
  const flags = [option].flat().filter(Boolean);
  const sources = flags.map((flag) => flag.replace(/[.*+?^|(){}[\]]/g, "\\$&").replaceAll(" ", `${GAP}+`));
  const before = `^|(?<=${HIDDEN["\n"]})|(?<!${GAP}|\\\\)${GAP}+|${GAP}`;
  return new RegExp(`(${before})("?)(${sources.join("|")})\\2(?=${GAP}|$)`, "g");
}

/** Makes a text one word, in which no flag is found. */
function hidden(text: string): string {
  return Object.entries(HIDDEN).reduce((result, [space, standIn]) => result.replaceAll(space, standIn), text);
}

function shown(text: string): string {
  return Object.entries(HIDDEN).reduce((result, [space, standIn]) => result.replaceAll(standIn, space), text);
}

function holdersOf(place: Place, gene: FlagsGene): Holder[] {
  const { node } = place;
  if (node.kind === "scalar") return [node, ...(node.appended ?? [])].map((each) => scalarHolder(place, each));
  const items = node.kind === "list" ? node.items.map(textOf) : [undefined];
  if (!items.every((item) => item !== undefined)) throw wrongType(place, "a string or a list of strings");
  // An item with a space in it stays one item.
  const text = items.map(hidden).join(" ");
  const replace = (changed: string): Edit[] => {
    const values = changed.split(" ").filter(Boolean).map(shown);
    const list = {
      type: "list",
      values: [...values, ...gene.options.flat()],
      minLength: 0,
      maxLength: values.length,
      unique: false,
    } as const;
    return listEdits(place, list, values);
  };
  return [{ text, replace }];
}

function scalarHolder(place: Place, node: ScalarNode): Holder {
  const raw = place.file.text.slice(node.start, node.end);
  const quotes = /^("""|'''|["'`])(?:(?!\1)[^\\]|\\[\s\S])*\1$/.exec(raw)?.[1]?.length ?? 0;
  if (quotes > 0 || node.takesWords) {
    // The file's own characters are edited, so that variables, escapes and line breaks stay as they are.
    const span = { start: node.start + quotes, end: node.end - quotes };
    const present = place.file.text.slice(span.start, span.end);
    const { flagSeparator: separator = " " } = node;
    // Where a name needs a value, the last flag leaves an empty string behind.
    const empty = quotes > 0 ? "" : (node.spell("", false) ?? '""');
    return {
      text: separator === " " ? present.replace(NOT_FLAGS, hidden) : hidden(present).replaceAll(separator, " "),
      replace: (text) => [{ ...span, text: shown(text.replaceAll(" ", separator)).replaceAll("\r", "") || empty }],
    };
  }
  const text = textOf(node);
  if (text === undefined) throw wrongType(place, "a string or a list of strings");
  const replace = (changed: string): Edit[] => {
    const spelled = node.spell(changed, false);
    if (spelled !== null) return [{ start: node.start, end: node.end, text: spelled }];
    throw refusal(
      place,
      `cannot safely hold ${JSON.stringify(changed)}`,
      "Put the value between quotes, and commit the file.",
    );
  };
  return { text, replace };
}
