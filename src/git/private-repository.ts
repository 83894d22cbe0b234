import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { removeTree } from "../host";
import { COMMIT_AUTHOR } from "./objects/commits";
import { findConfiguredHooks, git, tryGit } from "./run";

/** The settings without which git would see changes in a fresh checkout. */
const INHERITED_SETTINGS = "^(core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)|filter\\.lfs\\..*)$";

/** The files of a `.git` folder, by their paths in it: their text, or the user's file to copy. */
export type RepositoryTemplate = ReadonlyMap<string, string | { readonly copyOf: string }>;

/**
 * Describes a repository that borrows the objects and tags of the one in `cwd` and shares nothing else, so that what
 * an agent or an evaluator does with git cannot reach the user's branches, stash, settings or hooks.
 */
export async function describePrivateRepository(cwd: string): Promise<RepositoryTemplate> {
  const [facts, tags, settings, hooks, isPartial] = await Promise.all([
    git(["rev-parse", "--show-object-format", "--git-common-dir"], { cwd }),
    git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"], { cwd }),
    tryGit(["config", "-z", "--get-regexp", INHERITED_SETTINGS], { cwd }),
    findConfiguredHooks(cwd),
    isPartialClone(cwd),
  ]);
  const [format = "", commonDir = ""] = facts.split("\n");
  const userFile = (path: string): string => resolve(cwd, commonDir, path);
  const inherited = settings.stdout.toString().split("\0").slice(0, -1);
  const config = [
    ["core.repositoryFormatVersion", format === "sha1" ? "0" : "1"],
    ...(format === "sha1" ? [] : [["extensions.objectFormat", format]]),
    ["core.hooksPath", ".git/hooks"],
    ...hooks.map((name) => [`hook.${name}.enabled`, "false"]),
    ...(isPartial ? fetchingThrough(userFile(".")) : []),
    ["core.longpaths", "true"],
    ["core.fsmonitor", "false"],
    ["commit.gpgSign", "false"],
    ["tag.gpgSign", "false"],
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
    ["user.name", COMMIT_AUTHOR.name],
    ["user.email", COMMIT_AUTHOR.email],
    ...inherited.map((setting) => setting.split("\n")),
  ];
  return new Map<string, string | { copyOf: string }>([
    ["config", config.map(printSetting).join("")],
    ["objects/info/alternates", `${userFile("objects")}\n`],
    ["packed-refs", tags && `${tags}\n`],
    ...["shallow", "info/exclude", "info/attributes"].map((path) => [path, { copyOf: userFile(path) }] as const),
  ]);
}

export async function isPartialClone(cwd: string): Promise<boolean> {
  const keys = "^(remote\\..*\\.promisor|extensions\\.partialclone)$";
  return (await tryGit(["config", "--get-regexp", keys], { cwd })).exitCode === 0;
}

/**
 * Settings under which git asks the user's partial clone for a missing object, and that clone fetches it. The real
 * remote stays out of the checkout, as its URL may hold a password.
 */
function fetchingThrough(gitDir: string): string[][] {
  const uploadPack = "GIT_NO_LAZY_FETCH=0 git -c uploadpack.allowFilter -c uploadpack.allowAnySHA1InWant upload-pack";
  return Object.entries({ url: gitDir, pushUrl: "/dev/null", promisor: "true", uploadPack }).map(([key, value]) => [
    `remote.missing-objects.${key}`,
    value,
  ]);
}

/** Makes `gitDir` anew, but for the submodules that a setup command cloned into it. */
export function createPrivateRepository(gitDir: string, template: RepositoryTemplate): void {
  if (!lstatSync(gitDir, { throwIfNoEntry: false })?.isDirectory()) removeTree(gitDir);
  else for (const name of readdirSync(gitDir)) if (name !== "modules") removeTree(join(gitDir, name));
  mkdirSync(join(gitDir, "refs"), { recursive: true });
  for (const [name, content] of template) {
    const path = join(gitDir, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "string") writeFileSync(path, content);
    else if (existsSync(content.copyOf)) copyFileSync(content.copyOf, path);
  }
}

/** False once a command has removed it, or put a link or a plain repository in its place. */
export function isPrivateRepository(gitDir: string): boolean {
  return existsSync(join(gitDir, "objects/info/alternates")) && lstatSync(gitDir).isDirectory();
}

/** Detaches the private repository's HEAD at a commit that `indexFile` describes. */
export function pointPrivateRepository(gitDir: string, commit: string, indexFile: string): void {
  const [head, index] = [join(gitDir, "HEAD"), join(gitDir, "index")];
  for (const path of [head, index, `${index}.lock`]) removeTree(path);
  writeFileSync(head, `${commit}\n`);
  copyFileSync(indexFile, index);
  // Git rereads a file that was modified in the same instant as the index. A copy with a later time would switch that
  // check off.
  const { atime, mtime } = statSync(indexFile);
  utimesSync(index, atime, mtime);
}

function printSetting([key = "", value = "true"]: readonly string[]): string {
  const parts = key.split(".");
  const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const section = parts.length === 2 ? parts[0] : `${parts[0]} ${quote(parts.slice(1, -1).join("."))}`;
  return `[${section}]\n\t${parts.at(-1)} = ${quote(value)}\n`;
}
