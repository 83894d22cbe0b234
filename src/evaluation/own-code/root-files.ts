// Which of the root's files the search may change, and which belong to the evaluator.
import { posix } from "node:path";
import { createScope, type Scope } from "../../agents";
import type { Experiment } from "../../contract";
import { type FileEntry, fromRaw, listFiles } from "../../git";
import { namePaths } from "../../present";
import { isLockfile } from "../checkout/lockfiles";
import { findRoles, judgingFolderOf, programsOf, RUNNER_SETTINGS } from "./judges";

/** No evaluator need read these. */
const INERT = /(?:^|\/)(?:\.|(?:readme|licen[cs]e|copying|changelog|contributing)(?:\.(?:md|rst|txt))?$)/i;
const PROSE = /\.(?:md|rst|txt|png|svg)$/i;

export interface RootFile extends FileEntry {
  /** From the config's folder. */
  readonly path: string;
}

export interface RootFiles {
  readonly genes: readonly RootFile[];
  /** What agents may edit and the evaluator should notice, apart from the gene files. */
  readonly code: readonly RootFile[];
  /** The evaluator's own files that `editable` and `protected` alone would leave open. */
  readonly judges: readonly RootFile[];
  /** The evaluator's own files that agents may edit all the same. */
  readonly openJudges: readonly RootFile[];
  /** The config's scope, less the judges. */
  readonly scope: Scope;
}

export async function sortRootFiles(experiment: Experiment, root: string): Promise<RootFiles> {
  const { config, workspace } = experiment;
  const inner = (path: string): string => posix.relative(`/${workspace.prefix}`, `/${path}`);
  const normal = (path: string): string => posix.normalize(path.replaceAll("\\", "/"));
  const files = (await listFiles(workspace.top, root)).map((entry) => ({
    ...entry,
    path: inner(fromRaw(entry.rawPath)),
  }));
  const genePaths = new Set(config.search.genes.map(({ file }) => normal(file)));
  const genes = files.filter(({ path }) => genePaths.has(path));
  const configured = createScope(experiment);
  if (config.agents.length === 0) return { genes, code: [], judges: [], openJudges: [], scope: configured };

  const { isJudge, reporters, started } = await findRoles(experiment, root);
  const editable = files.filter(({ rawPath }) => configured(fromRaw(rawPath)) === null);
  // A changed lockfile would run `setup` again, and so renew an installed copy.
  const plain = editable.filter(
    ({ path }) => !isJudge(path) && !genePaths.has(path) && !INERT.test(path) && !isLockfile(posix.basename(path)),
  );
  const scripts = plain.filter(({ path }) => started.has(path));
  const agentsOwn = config.agents.flatMap((agent) => (agent.type === "command" ? programsOf(agent.command) : []));
  const others = plain.filter(({ path }) => !started.has(path) && !agentsOwn.includes(path));
  // Beside a program that measures itself, mere texts are notes. Beside a benchmark they may be the prompts to improve.
  const areScriptsAll = scripts.length > 0 && others.every(({ path }) => PROSE.test(path));
  const named = new Set(config.editable.map(normal));
  const isOpen = (path: string): boolean =>
    named.has(path) || (areScriptsAll && scripts.every((script) => reporters.has(script.path)) && !isJudge(path));
  const own = editable.filter(({ path }) => isJudge(path) || reporters.has(path));
  const judges = own.filter(({ path }) => !isOpen(path));
  const closed = new Set(judges.map(({ path }) => path.toLowerCase()));
  const openScripts = scripts.filter(({ path }) => !closed.has(path.toLowerCase()));
  const isClosed = (path: string): boolean =>
    closed.has(path.toLowerCase()) || (RUNNER_SETTINGS.test(path) && !named.has(path));
  return {
    genes,
    // A broken script always fails, so it proves something only when it is all that there is to improve.
    code: areScriptsAll && openScripts.length > 0 ? openScripts : others,
    judges,
    openJudges: own.filter(({ path }) => isOpen(path)),
    scope: (path) => configured(path) ?? (isClosed(inner(path)) ? "belongs to the evaluator" : null),
  };
}

/** With a folder of tests in place of its files. */
export function outlineJudges({ judges }: RootFiles): string[] {
  return [...new Set(judges.map(({ path }) => judgingFolderOf(path) ?? path))];
}

export function nameFiles(files: readonly RootFile[]): string {
  return namePaths(files.map(({ path }) => path));
}
