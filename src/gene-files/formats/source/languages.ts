/** As much of a language as it takes to tell code from comments and strings, and to write a literal. */
export interface Language {
  /** Regular expressions, tried at the start of each token. */
  readonly comments: readonly string[];
  readonly strings: readonly string[];
  readonly hasNestedComments?: boolean;
  readonly hasRegexAndTemplateLiterals?: boolean;
  /** The quotes within which a backslash escapes as it does in C. */
  readonly escapingQuotes: string;
  /** What is not plain text between double quotes. */
  readonly interpolation?: RegExp;
  /** How it spells a truth value. */
  readonly truth: string;
  /** A statement ends with its line, and `a, b = 1, 2` sets two names. */
  readonly endsAtLine?: boolean;
  /** `const Name Type = value`, also in parentheses. */
  readonly hasTypeAfterName?: boolean;
  readonly hasArrowAssignment?: boolean;
  /** Options are an object that is exported or passed to a function, as in `export default defineConfig({...})`. */
  readonly hasOptionObjects?: boolean;
  /** `NAME=512m` sets a string, with no quotes. */
  readonly hasBareWords?: boolean;
}

const r = String.raw;

/** One that is never closed runs to the end of the file, which also keeps the scan linear. */
const between = (open: string, close: string): string => r`${open}[\s\S]*?(?:${close}|(?![\s\S]))`;
const oneLine = (quote: string): string => r`${quote}[^${quote}\\\n]*(?:\\(?:\r\n|[\s\S])[^${quote}\\\n]*)*${quote}?`;
const manyLines = (quote: string): string => r`${quote}[^${quote}\\]*(?:\\[\s\S][^${quote}\\]*)*${quote}?`;
const triple = (quote: string): string => between(quote.repeat(3), r`(?<!\\)(?:\\\\)*${quote.repeat(3)}`);

const SLASHES = ["//.*", between(r`/\*`, r`\*/`)];
const HASH = "(?<![$])#.*";
const QUOTES = [oneLine('"'), oneLine("'")];
const LONG_QUOTES = [manyLines('"'), manyLines("'")];
const TRIPLE_QUOTES = [triple('"'), triple("'")];
const CHARACTER = r`'(?:[^'\\\n]|\\.[^'\n]{0,8})'`;
const HEREDOC = between(r`(?<!<)<<[<~-]?(?:[ ]?['"]|[ ]?(?=[A-Z]+\r?\n))?(?<tag>[A-Za-z_]\w*)\b`, r`\n[ \t]*\k<tag>\b`);

const c: Language = {
  comments: [r`//(?:.*\\\r?\n)*.*`, ...SLASHES],
  strings: [between(r`(?:u8|[uUL])?R"(?<tag>[^\s()\\]{0,16})\(`, r`\)\k<tag>"`), ...QUOTES],
  escapingQuotes: `"'`,
  interpolation: /\?\?[/']/,
  truth: "true",
};
const java: Language = {
  comments: SLASHES,
  strings: [triple('"'), '@"[^"]*(?:""[^"]*)*"?', ...QUOTES],
  escapingQuotes: `"'`,
  truth: "true",
};
const kotlin: Language = {
  ...java,
  strings: [between('"""', '"""+'), CHARACTER, oneLine('"')],
  hasNestedComments: true,
  interpolation: /\$/,
};
const dart: Language = { ...java, strings: [...TRIPLE_QUOTES, ...QUOTES], escapingQuotes: '"', interpolation: /\$/ };
const javascript: Language = { ...java, strings: QUOTES, hasRegexAndTemplateLiterals: true, hasOptionObjects: true };
const go: Language = { ...java, strings: ["`[^`]*`?", ...QUOTES], endsAtLine: true, hasTypeAfterName: true };
const rust: Language = {
  ...java,
  strings: [between('b?r(?<tag>#{0,255})"', r`"\k<tag>`), manyLines('"'), CHARACTER],
  hasNestedComments: true,
};
const zig: Language = { ...java, comments: ["//.*"], strings: [r`\\\\.*`, ...QUOTES] };
const php: Language = { ...dart, comments: [...SLASHES, HASH], strings: [HEREDOC, ...LONG_QUOTES] };
const python: Language = {
  comments: ["#.*"],
  strings: [...TRIPLE_QUOTES, ...QUOTES],
  escapingQuotes: `"'`,
  truth: "True",
  endsAtLine: true,
};
const script: Language = { ...python, escapingQuotes: '"', truth: "true" };
const ruby: Language = {
  ...script,
  comments: [HASH, between(r`(?<![^\n])=(?:begin|pod|head\d)\b`, r`\n=(?:end|cut)\b`)],
  strings: [HEREDOC, triple('"'), manyLines('"'), oneLine("'")],
  interpolation: /#\{|[$@]/,
};
const julia: Language = {
  ...script,
  comments: [between("#=", "=#"), HASH],
  strings: [triple('"'), manyLines('"'), CHARACTER],
  interpolation: /\$/,
};
const rLanguage: Language = { ...python, strings: LONG_QUOTES, truth: "TRUE", hasArrowAssignment: true };
const shell: Language = {
  ...script,
  comments: [r`(?<![^\s;])#.*`, between("<#", "#>")],
  strings: [HEREDOC, r`\\['"]`, manyLines('"'), "'[^']*'?"],
  escapingQuotes: "",
  interpolation: /[$`]/,
  hasBareWords: true,
};

const lua: Language = {
  ...python,
  comments: [between(r`--\[(?<level>=*)\[`, r`\]\k<level>\]`), "--.*"],
  strings: [between(r`\[(?<tag>=*)\[`, r`\]\k<tag>\]`), ...QUOTES],
  truth: "true",
};
const haskell: Language = {
  ...python,
  comments: [between(r`\{-`, r`-\}`), "--.*"],
  strings: [oneLine('"'), CHARACTER],
};
const ml: Language = {
  ...script,
  comments: [between(r`\(\*(?!\))`, r`\*\)`), "//.*"],
  strings: [manyLines('"'), CHARACTER],
};
const sql: Language = { ...java, comments: ["--.*", ...SLASHES], strings: QUOTES, escapingQuotes: "" };
const fortran: Language = { ...sql, comments: ["!.*"] };

/** Takes the commonest comments of all kinds for comments: better to miss a constant than to change a comment. */
export const UNKNOWN_LANGUAGE: Language = {
  ...java,
  comments: [...SLASHES, r`#(?![ \t]*define\b).*`, between("<!--", "-->"), r`(?:--|%|;;|(?<![^\n]);).*`],
  escapingQuotes: "",
  interpolation: /[$`]|#\{/,
};

/** Each language with the extensions of its files. */
export const LANGUAGES: readonly (readonly [Language, string])[] = [
  [c, "c h cc cpp cxx hh hpp hxx inc inl ino cu cuh cl mm glsl hlsl wgsl metal"],
  [java, "java cs sol"],
  [kotlin, "kt kts scala swift"],
  [dart, "dart groovy gradle"],
  [javascript, "js mjs cjs jsx ts mts cts tsx"],
  [go, "go"],
  [rust, "rs"],
  [zig, "zig"],
  [php, "php"],
  [python, "py pyi pyx bzl star mojo"],
  [script, "nim gd"],
  [ruby, "rb cr ex exs pl pm"],
  [julia, "jl"],
  [rLanguage, "r"],
  [shell, "sh bash zsh ps1 envrc"],

  [lua, "lua"],
  [haskell, "hs elm"],
  [ml, "ml fs fsx"],
  [sql, "sql adb ads vhd"],
  [fortran, "f90 f95 f03"],
];
