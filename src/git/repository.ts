import { realpathSync } from "node:fs";
import { simpleGit } from "simple-git";
import { gitProgram } from "../host";
import { findConfiguredHooks, gitFailed, gitInvocation, QUIET_SETTINGS, tryGit } from "./run";

export interface UserCheckout {
  readonly top: string;
  /** From `top` to the folder that was asked about: "" or a path that ends in "/". */
  readonly prefix: string;
  /** A linked worktree has one of its own. */
  readonly gitDir: string;
}

/** Null when the folder is in no git checkout. */
export async function findCheckout(dir: string): Promise<UserCheckout | null> {
  const args = ["rev-parse", "--show-prefix", "--show-toplevel", "--absolute-git-dir"];
  const [{ exitCode, stdout, stderr }] = await Promise.all([tryGit(args, { cwd: dir }), findConfiguredHooks(dir)]);
  if (/not a git repository|must be run in a work tree/.test(stderr)) return null;
  if (exitCode !== 0) throw gitFailed(args, stderr);
  const [prefix = "", top = "", gitDir = ""] = stdout.toString().split("\n");
  return { top: realpathSync.native(top), prefix, gitDir: realpathSync.native(gitDir) };
}

/** Whether `git stash pop` would bring back the untracked or ignored file at `path`, which is relative to `cwd`. */
export async function isInLatestStash(cwd: string, path: string): Promise<boolean> {
  return (await tryGit(["cat-file", "-e", `refs/stash^3:./${path}`], { cwd })).exitCode === 0;
}

/** The full hash of the commit that a revision names, or null. */
export async function findCommit(cwd: string, revision: string): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(
    ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`],
    { cwd },
  );
  return exitCode === 0 ? stdout.toString().trim() : null;
}

export async function isAncestor(cwd: string, ancestor: string, commit: string): Promise<boolean> {
  return (await tryGit(["merge-base", "--is-ancestor", ancestor, commit], { cwd })).exitCode === 0;
}

export interface LocalEdit {
  /** From the top of the checkout. */
  readonly path: string;
  readonly isUntracked: boolean;
}

/** What the user has changed and not committed. Looking does not refresh their index. */
export async function listLocalEdits(top: string): Promise<LocalEdit[]> {
  const { env } = gitInvocation([], { cwd: top });
  const client = simpleGit({
    baseDir: top,
    binary: gitProgram(),
    config: [...QUIET_SETTINGS],
    allowConfig: QUIET_SETTINGS.map((setting) => setting.replace(/=.*/, "")),
    allowEnvironment: Object.keys(env),
    // A path with a space counts as unsafe.
    unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeCustomBinary: true },
  }).env(env);
  const { files } = await client.status(["--no-renames"]);
  return files.map(({ path, index }) => ({ path, isUntracked: index === "?" }));
}
