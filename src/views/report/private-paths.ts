// A report is pasted into pull requests, where this machine's folders and its user's name do not belong.
import { homedir, tmpdir } from "node:os";
import { parse } from "node:path";
import type { Workspace } from "../../contract";

/** Markdown may have put a backslash before any punctuation, and Windows has two separators. */
const SEPARATOR = String.raw`(?:/|\\{1,2})`;
const NAME = String.raw`[^\s/\\"'\x60:;=,()<>|]+`;
/** A path may also follow "file://", as in a stack trace, or a compiler's option such as -I. */
const START = String.raw`(?:(?<![\p{L}\p{N}_.~/}-])|(?<=file:///?|\s-[A-Z]))`;
const END = String.raw`(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`;
const SCRATCH_CHECKOUT = String.raw`(?:[A-Za-z]:)?(?:${SEPARATOR}${NAME})*?${SEPARATOR}loreley-[\d-]+[0-9a-f]{8}${SEPARATOR}\d+${SEPARATOR}worktree`;
const ANY_HOME = `(?:[A-Za-z]:)?${SEPARATOR}(?:home|Users)${SEPARATOR}${NAME}`;

/** Spells paths in the repository from the config's folder, and those in a home or temporary folder from there. */
export function withoutPrivatePaths(text: string, { dir, top, prefix }: Workspace): string {
  const toTop = prefix.replace(/[^/]+/g, "..").slice(0, -1) || ".";
  const folders = [
    { path: dir, name: "." },
    { path: top, name: toTop },
    { path: homedir(), name: "~" },
    { path: tmpdir(), name: "/tmp" },
  ]
    .filter(({ path }) => path !== parse(path).root)
    .sort((a, b) => b.path.length - a.path.length);
  const replacements = [
    [SCRATCH_CHECKOUT, toTop],
    ...folders.map(({ path, name }) => [patternOf(path), name]),
    [ANY_HOME, "~"],
  ];
  return replacements.reduce(
    (rest, [pattern, name = ""]) => rest.replace(new RegExp(START + pattern + END, "gu"), name),
    text,
  );
}

function patternOf(path: string): string {
  const spell = (char: string): string =>
    /[/\\]/.test(char) ? SEPARATOR : String.raw`\\?\u{${char.codePointAt(0)?.toString(16)}}\u{200b}?`;
  return [...path].map(spell).join("");
}
