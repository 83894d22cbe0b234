import { addEntry, type Format, mapNode } from "../nodes";
import { envValue } from "./env";
import { bare, maybeQuotedNode, trimmedSpan } from "./untyped";

/** An instruction with its continued lines, between which comments may stand. */
const INSTRUCTION = /^[ \t]*([a-z]+)[ \t]((?:.*\\[ \t]*\r?\n(?:[ \t]*(?:#.*)?\r?\n)*)*.*)/dgim;
const PAIR_OR_COMMENT = /\n[ \t]*#.*|(?<!\S)([\w.-]+)=((?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\.|[^\s"'\\])*)/dg;

/** The variables that `ENV` and `ARG` set. */
export const dockerfileFormat: Format = {
  matches: (name) => /(?:^|\.)(?:docker|container)file$|^(?:docker|container)file\.(?!.*\.)/.test(name),
  parse(text) {
    const root = mapNode({ start: 0, end: text.length });
    for (const instruction of text.matchAll(INSTRUCTION)) {
      const [, word = "", rest = ""] = instruction;
      if (!/^(?:env|arg)$/i.test(word)) continue;
      const offset = instruction.indices?.[2]?.[0] ?? 0;
      const [spaced, name] = /^[ \t]*([\w.-]+)[ \t]+(?=[^\s\\])/.exec(rest) ?? [];
      if (spaced && name && /^env$/i.test(word)) {
        const span = trimmedSpan(rest.slice(spaced.length), offset + spaced.length);
        addEntry(root, name, maybeQuotedNode(text, span, bare(/["'$\\]|^$/)));
        continue;
      }
      for (const pair of rest.matchAll(PAIR_OR_COMMENT)) {
        const [, key, value = ""] = pair;
        const start = offset + (pair.indices?.[2]?.[0] ?? 0);
        // After `ARG A=8`, the usual `ENV A=$A` only passes the value on.
        if (!key || value.replace(/["{}]/g, "") === `$${key}`) continue;
        addEntry(root, key, envValue(text, { start, end: start + value.length }));
      }
    }
    return root;
  },
};
