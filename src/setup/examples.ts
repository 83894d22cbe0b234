import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, UserError } from "../contract";
import { COMMIT_AUTHOR, git } from "../git";
import { removeTree } from "../host";

/** What running an example in place leaves behind. */
const NOT_COPIED = new Set([".git", ".loreley", "node_modules", ".DS_Store"]);
/** Git knows this name on Windows too. */
const NO_FILE = "/dev/null";
const COMMIT_DATE = "2025-01-01T00:00:00Z";

export interface Example {
  readonly name: string;
  /** The first sentence of its README. */
  readonly description: string;
}

/** The package holds each kind in a folder that is named after it. */
type StarterKind = "example" | "template";

export function listExamples(packageDir: string): Promise<Example[]> {
  return listStarters(packageDir, "example");
}

export async function listStarters(packageDir: string, kind: StarterKind): Promise<Example[]> {
  const folder = join(packageDir, `${kind}s`);
  const names = (await readdir(folder)).filter((name) => existsSync(join(folder, name, "README.md"))).sort();
  return Promise.all(
    names.map(async (name) => ({ name, description: await describe(join(folder, name, "README.md")) })),
  );
}

async function describe(readme: string): Promise<string> {
  const paragraphs = (await readFile(readme, "utf8")).split(/\r?\n\s*\n/);
  const first = paragraphs.find((paragraph) => !paragraph.startsWith("#")) ?? "";
  return first
    .replace(/\s+/g, " ")
    .replace(/(?<=\.) .*/, "")
    .trim();
}

/** Makes `dir`, which must be new or empty, a repository with one commit whose hash is the same everywhere. */
export function createExample(packageDir: string, name: string, dir: string): Promise<void> {
  return createStarter(packageDir, "example", name, dir);
}

/** `complete` adds to the copied files before they are committed. */
export async function createStarter(
  packageDir: string,
  kind: StarterKind,
  name: string,
  dir: string,
  complete?: () => Promise<void>,
): Promise<void> {
  const names = (await listStarters(packageDir, kind)).map((starter) => starter.name);
  if (!names.includes(name))
    throw new UserError(`There is no ${kind} "${name}".`, `Choose one of ${names.join(", ")}.`, "bad-call");
  if (!(await isVacant(dir))) {
    throw new UserError(
      `${dir} exists and is not an empty folder.`,
      `Name a new folder: the ${kind} becomes a repository of its own.`,
      "bad-call",
    );
  }
  await mkdir(dir, { recursive: true }).catch((error) => {
    throw new UserError(
      `${dir} cannot be created (${codeOf(error)}).`,
      "Name a folder in a place where you may write.",
      "bad-call",
    );
  });
  try {
    await copyFolder(join(packageDir, `${kind}s`, name), dir);
    await complete?.();
    await commitAll(dir, `Add the ${name} ${kind}`);
  } catch (error) {
    // Half an example would make the next attempt refuse the folder.
    for (const entry of await readdir(dir)) removeTree(join(dir, entry));
    throw error;
  }
}

/** Whether nothing, or an empty folder, is at a path. */
export async function isVacant(dir: string): Promise<boolean> {
  try {
    return (await readdir(dir)).every((entry) => entry === ".DS_Store");
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return codeOf(error) === "ENOENT";
  }
}

/** Modes are not copied: package managers change them. */
async function copyFolder(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    if (NOT_COPIED.has(entry.name)) continue;
    // npm leaves .gitignore out of a package, so an example carries it without the dot.
    const target = join(to, entry.name === "gitignore" ? ".gitignore" : entry.name);
    if (entry.isDirectory()) await copyFolder(join(from, entry.name), target);
    else await writeFile(target, await readFile(join(from, entry.name)));
  }
}

async function commitAll(cwd: string, message: string): Promise<void> {
  const env: Record<string, string> = { GIT_CONFIG_GLOBAL: NO_FILE, GIT_CONFIG_NOSYSTEM: "1" };
  for (const role of ["AUTHOR", "COMMITTER"]) {
    env[`GIT_${role}_NAME`] = COMMIT_AUTHOR.name;
    env[`GIT_${role}_EMAIL`] = COMMIT_AUTHOR.email;
    env[`GIT_${role}_DATE`] = COMMIT_DATE;
  }
  const noUserFiles = ["-c", `core.excludesFile=${NO_FILE}`, "-c", `core.attributesFile=${NO_FILE}`];
  await git(["init", "--quiet", "--template=", "--initial-branch=main", "--object-format=sha1"], { cwd, env });
  await git([...noUserFiles, "add", "--all", "--", ".", ":!.DS_Store"], { cwd, env });
  await git(["commit", "--quiet", "--message", message], { cwd, env });
}
