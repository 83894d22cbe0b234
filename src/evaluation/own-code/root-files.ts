// Which of the root's files the search may change, and which belong to the evaluator.
import { posix } from "node:path";
import { createScope, type Scope } from "../../agents";
import type { Experiment } from "../../contract";
import { type FileEntry, fromRaw, listFiles, readFileAt } from "../../git";
import { decodeText } from "../../host";
import { namePaths } from "../../present";
import { isLockfile } from "../checkout/lockfiles";
import { findRoles, judgingFolderOf, programsOf, RUNNER_SETTINGS, SOURCE_FILE } from "./judges";

/** No evaluator need read these. */
const INERT = /(?:^|\/)(?:\.|(?:readme|licen[cs]e|copying|changelog|contributing)(?:\.(?:md|rst|txt))?$)/i;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|jl|r)$/i;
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

/** `isCodeEdited` is false where only genes change, and then no file counts as code or as a judge. */
export async function sortRootFiles(
  experiment: Experiment,
  root: string,
  isCodeEdited: boolean = experiment.config.agents.length > 0,
): Promise<RootFiles> {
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
  if (!isCodeEdited) return { genes, code: [], judges: [], openJudges: [], scope: configured };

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
  const measured = openScripts.filter(({ path }) => programsOf(config.evaluator.command ?? "").includes(path));
  const standsAlone = await isSelfContained(experiment, root, measured, others);
  return {
    genes,
    // A broken script always fails, so it proves something only when it is all that there is to improve.
    code: standsAlone || (areScriptsAll && openScripts.length > 0) ? openScripts : others,
    judges,
    openJudges: own.filter(({ path }) => isOpen(path)),
    scope: (path) => configured(path) ?? (isClosed(inner(path)) ? "belongs to the evaluator" : null),
  };
}

/** Whether `scripts` are programs in their own right, like a `solve.py` beside a `plot.py` that it never names. */
async function isSelfContained(
  { workspace }: Experiment,
  root: string,
  scripts: readonly RootFile[],
  others: readonly RootFile[],
): Promise<boolean> {
  if (scripts.length === 0 || !scripts.every(({ path }) => SCRIPT.test(path))) return false;
  const texts = await Promise.all(scripts.map(({ path }) => readFileAt(workspace.top, root, workspace.prefix + path)));
  const words = new Set(texts.flatMap((bytes) => decodeText(bytes).text.toLowerCase().match(/\w+/g) ?? []));
  const isNamed = (part: string): boolean => words.has(/\w+/.exec(part.toLowerCase())?.[0] ?? "");
  // Another kind of file may be built into a program or module of any name.
  const kinds = new Set(scripts.map(({ path }) => posix.extname(path)));
  const isForeignCode = (path: string): boolean => SOURCE_FILE.test(path) && !kinds.has(posix.extname(path));
  return !others.some(({ path }) => !PROSE.test(path) && (isForeignCode(path) || path.split("/").some(isNamed)));
}

/** With a folder of tests in place of its files. */
export function outlineJudges({ judges }: RootFiles): string[] {
  return [...new Set(judges.map(({ path }) => judgingFolderOf(path) ?? path))];
}

export function nameFiles(files: readonly RootFile[]): string {
  return namePaths(files.map(({ path }) => path));
}
