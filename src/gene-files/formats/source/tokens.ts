import type { Span } from "../../nodes";
import type { Language } from "./languages";

export interface Token extends Span {
  readonly kind: "string" | "number" | "name" | "mark";
  readonly text: string;
  readonly startsLine: boolean;
}

const r = String.raw;
const NUMBER = r`\.?\d(?:[eE][+-]\d|[\w.]|'(?=\d))*`;
/** With the names that qualify it, so that `other.SIZE` is not `SIZE`. */
const NAME = r`[\p{L}_$][\p{L}\d_$]*(?:(?:\.|::|->)[\p{L}_$][\p{L}\d_$]*)*`;
const MARK = r`[=!]=+|=[>~]|[<>+*/%&|^-]=|[:?]=|->|[\s\S]`;
const REGEX_LITERAL = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,200}\]){1,500}\//y;

const patterns = new Map<Language, RegExp>();

function patternOf(language: Language): RegExp {
  const { comments, strings, hasArrowAssignment } = language;
  const pattern =
    patterns.get(language) ??
    new RegExp(
      r`(?<space>\s+|\\\r?\n)|(?<comment>${comments.join("|")})|(?<string>${strings.join("|")})|` +
        `(?<number>${NUMBER})|(?<name>${NAME})|${hasArrowAssignment ? "<-|" : ""}${MARK}`,
      "uy",
    );
  patterns.set(language, pattern);
  return pattern;
}

/** The code of a file, without its comments. A string is one token, so nothing inside it is taken for a name. */
export function tokenize(text: string, language: Language): Token[] {
  const pattern = patternOf(language);
  const tokens: Token[] = [];
  let startsLine = true;
  for (let start = 0, end = 0; start < text.length; start = end) {
    pattern.lastIndex = start;
    const { space, comment, string, number, name } = pattern.exec(text)?.groups ?? {};
    end = pattern.lastIndex;
    if (space !== undefined) {
      startsLine ||= space.includes("\n") && !space.startsWith("\\");
    } else if (comment !== undefined) {
      if (language.hasNestedComments && comment.startsWith("/*")) end = endOfNestedComment(text, start);
    } else {
      const literalEnd = language.hasRegexAndTemplateLiterals ? endOfScriptLiteral(text, start, tokens.at(-1)) : null;
      end = literalEnd ?? end;
      const kind = string || literalEnd ? "string" : number ? "number" : name ? "name" : "mark";
      tokens.push({ kind, text: text.slice(start, end), start, end, startsLine });
      startsLine = false;
    }
  }
  return tokens;
}

function endOfNestedComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

function endOfScriptLiteral(text: string, start: number, previous: Token | undefined): number | null {
  if (text[start] === "`") return endOfTemplate(text, start);
  // After a value, a slash divides.
  const expectsValue =
    !previous || previous.text === "return" || (previous.kind === "mark" && !/^[)\]<]$/.test(previous.text));
  REGEX_LITERAL.lastIndex = start;
  return expectsValue && REGEX_LITERAL.test(text) ? REGEX_LITERAL.lastIndex : null;
}

/** A template holds code, which may hold templates. */
function endOfTemplate(text: string, start: number): number {
  const inText = /\\[\s\S]|`|\$\{/g;
  const inCode = /"[^"\n]{0,200}"|'[^'\n]{0,200}'|[`{}]/g;
  const open = ["`"];
  let offset = start + 1;
  while (open.length > 0) {
    const isText = open.at(-1) === "`";
    const marks = isText ? inText : inCode;
    marks.lastIndex = offset;
    const mark = marks.exec(text)?.[0];
    if (mark === undefined) return text.length;
    offset = marks.lastIndex;
    if (mark === (isText ? "`" : "}")) open.pop();
    else if (mark === "`" || mark === "{" || mark === "${") open.push(mark);
  }
  return offset;
}
