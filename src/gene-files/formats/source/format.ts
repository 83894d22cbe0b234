import type { Format } from "../../nodes";
import { jsonPair, spellGraph } from "../../spelling";
import { parseDirectives } from "../directives";
import { parseConstants } from "./constants";
import { LANGUAGES, type Language, UNKNOWN_LANGUAGE } from "./languages";

export const sourceFormats: readonly Format[] = LANGUAGES.map(([language, extensions]) => ({
  ...constantsFormat(language),
  matches: (name) => extensions.split(" ").includes(name.slice(name.lastIndexOf(".") + 1)),
}));

/** Any other file: its assignments, and for the names that have none, its lines of a name and a value. */
export const unknownFormat: Format = {
  ...constantsFormat(UNKNOWN_LANGUAGE),
  matches: () => true,
  parse(text) {
    const root = parseConstants(text, UNKNOWN_LANGUAGE);
    for (const [name, nodes] of parseDirectives(text).root.entries) {
      const isSpaced = nodes.every(({ start }) => !/[=:][ \t]*$/.test(text.slice(Math.max(0, start - 20), start)));
      if (isSpaced && !root.entries.has(name)) root.entries.set(name, nodes);
    }
    return root;
  },
};

function constantsFormat(language: Language): Omit<Format, "matches"> {
  return {
    parse: (text) => parseConstants(text, language),
    spellGraph: (graph, indent) => spellGraph(graph, { pair: jsonPair, truth: language.truth, indent }),
  };
}
