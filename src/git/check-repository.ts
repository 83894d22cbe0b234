import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";
import { type Finding, UserError, type Workspace, warning } from "../contract";
import { shortHash } from "../present";
import { isPartialClone } from "./private-repository";
import { git, gitFields, tryGit } from "./run";

const OLDEST_GIT = { major: 2, minor: 39 };

/** Refuses a repository whose root commit cannot be checked out faithfully, and warns of what a checkout will lack. */
export async function checkRepository(workspace: Workspace, root: string): Promise<Finding[]> {
  const cwd = workspace.top;
  checkTemporaryFolder(cwd);
  await checkGitVersion(cwd);
  const folder = await tryGit(["cat-file", "-t", `${root}:${workspace.prefix}`], { cwd });
  if (folder.stdout.toString().trim() !== "tree") {
    throw new UserError(
      `The root commit ${shortHash(root)} has no folder ${workspace.prefix}, where the config is.`,
      'Commit the folder\'s files, or set "root" to a commit that has them.',
      "bad-repository",
      { key: ["root"] },
    );
  }
  // This fetches what `git diff HEAD~1` needs at the root, for an evaluator that has no network.
  if (await isPartialClone(cwd)) await tryGit(["diff-tree", "-r", "-m", "--shortstat", root], { cwd });
  return checkContent(cwd, root, "");
}

function checkTemporaryFolder(top: string): void {
  const remedy = "Set TMPDIR (on Windows, TEMP) to a folder outside the repository.";
  if (!existsSync(tmpdir()))
    throw new UserError(`The temporary folder ${tmpdir()} does not exist.`, remedy, "bad-repository");
  const inner = relative(realpathSync(top), realpathSync(tmpdir()));
  if (inner.split(sep)[0] !== ".." && !isAbsolute(inner)) {
    throw new UserError(
      `The temporary folder ${tmpdir()}, where candidates run, is inside the repository.`,
      remedy,
      "bad-repository",
    );
  }
  if (/[\r\n]/.test(top + tmpdir())) {
    throw new UserError(
      "The path of the repository or the temporary folder has a line break.",
      "Rename the folder.",
      "bad-repository",
    );
  }
}

async function checkGitVersion(cwd: string): Promise<void> {
  const version = await git(["version"], { cwd });
  const [major = 0, minor = 0] = /\d+\.\d+/.exec(version)?.[0].split(".").map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return;
  throw new UserError(
    `${version} is too old.`,
    `Install git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`,
    "bad-repository",
  );
}

/** `shownPrefix` leads from the user's checkout to this repository, which may be a submodule. */
async function checkContent(cwd: string, commit: string, shownPrefix: string): Promise<Finding[]> {
  const entries = (await gitFields(["ls-tree", "-r", "-z", commit], { cwd })).map((line) => {
    const tab = line.indexOf("\t");
    const [, type, id = ""] = line.slice(0, tab).split(" ");
    return { type, id, path: line.slice(tab + 1) };
  });
  const attributeFiles = entries.filter(({ path }) => /(^|\/)\.gitattributes$/.test(path));
  if (attributeFiles.length > 0) await checkLfs(cwd, commit);

  const warnings: Finding[] = [];
  for (const { id, path } of entries.filter(({ type }) => type === "commit")) {
    const [dir, shown] = [join(cwd, path), shownPrefix + path];
    const update = 'Run "git submodule update --init --recursive"';
    if (!existsSync(join(dir, ".git"))) {
      const problem = `The submodule ${shown} is not checked out, so it is empty for the evaluator.`;
      warnings.push(warning("git", problem, `${update} to fill it.`));
    } else if ((await tryGit(["cat-file", "-e", `${id}^{commit}`], { cwd: dir })).exitCode !== 0) {
      throw new UserError(
        `The submodule ${shown} lacks the commit ${id} that the root names.`,
        `${update}.`,
        "bad-repository",
      );
    } else warnings.push(...(await checkContent(dir, id, `${shown}/`)));
  }
  return warnings;
}

/** Without its filter, git would silently check out pointers in place of the files. */
async function checkLfs(cwd: string, commit: string): Promise<void> {
  const search = ["grep", "-qE", "^[^#]*[[:space:]]filter=lfs", commit, "--", ":(glob)**/.gitattributes"];
  if ((await tryGit(search, { cwd })).exitCode !== 0) return;
  const filter = await tryGit(["config", "--get-regexp", "^filter\\.lfs\\.(process|smudge)$"], { cwd });
  if (filter.exitCode === 0 && (await tryGit(["lfs", "version"], { cwd })).exitCode === 0) return;
  throw new UserError(
    `${cwd} keeps files in Git LFS, which is not set up here, so the evaluator would see only pointers.`,
    'Install Git LFS, then run "git lfs install" and "git lfs pull".',
    "bad-repository",
  );
}
