// Which of the root's files the search may change, and which of those belong to the evaluator.
import { posix } from "node:path";
import { createScope, pathMatcher } from "../../agents";
import { CPU_MS, type Experiment, type Finding, INSTRUCTIONS, PEAK_RSS_MB, WALL_MS, warning } from "../../contract";
import { isLockfile } from "../../evaluation";
import { type FileEntry, fromRaw, listFiles } from "../../git";
import { namePaths } from "../../present";
import { programsOf } from "../programs";
import { proposeProtected } from "../protected-paths";

/** No evaluator need read these. */
const INERT = /(?:^|\/)(?:\.|(?:readme|licen[cs]e|copying|changelog|contributing)(?:\.(?:md|rst|txt))?$)/i;
const PROSE = /\.(?:md|rst|txt|png|svg)$/i;

export interface RootFile extends FileEntry {
  /** From the config's folder. */
  readonly path: string;
}

export interface ChangeableFiles {
  readonly genes: readonly RootFile[];
  /** What agents may edit, apart from the gene files and the evaluator's own. */
  readonly code: readonly RootFile[];
  /** What agents may edit although the evaluator's commands run it. */
  readonly scripts: readonly RootFile[];
  /** What agents may edit although it decides their score: tests, benchmarks, manifests and most scripts. */
  readonly judges: readonly RootFile[];
}

export async function findChangeableFiles(experiment: Experiment, root: string): Promise<ChangeableFiles> {
  const { config, workspace } = experiment;
  const { setup, check, screen, command, holdout } = config.evaluator;
  const commands = [setup, check, screen, command, holdout].filter((line) => line !== undefined);
  const files = (await listFiles(workspace.top, root)).map((entry) => ({
    ...entry,
    path: posix.relative(`/${workspace.prefix}`, `/${fromRaw(entry.rawPath)}`),
  }));
  const genePaths = new Set(config.search.genes.map(({ file }) => posix.normalize(file.replaceAll("\\", "/"))));
  const genes = files.filter(({ path }) => genePaths.has(path));
  if (config.agents.length === 0) return { genes, code: [], scripts: [], judges: [] };

  const scope = createScope(experiment);
  const editable = files.filter(({ rawPath }) => scope(fromRaw(rawPath)) === null);
  const started = new Set(commands.flatMap(programsOf));
  const isJudge = pathMatcher(await proposeProtected(workspace.dir, commands));
  // A program that is only timed reports nothing itself, so it may well be the code to improve.
  const isOnlyTimed = config.search.objectives.every(({ name }) =>
    [WALL_MS, CPU_MS, PEAK_RSS_MB, INSTRUCTIONS].includes(name),
  );
  const isOther = (path: string): boolean => isJudge(path) || started.has(path) || genePaths.has(path);
  // A changed lockfile would run `setup` again, and so renew an installed copy.
  const others = editable.filter(
    ({ path }) => !isOther(path) && !INERT.test(path) && !isLockfile(posix.basename(path)),
  );
  const scripts = editable.filter(({ path }) => started.has(path));
  // Beside a program that measures itself, mere texts are notes. Beside a benchmark they may be the prompts to improve.
  const areNotes = others.every(({ path }) => PROSE.test(path)) && scripts.some(({ path }) => !isJudge(path));
  return {
    genes,
    code: areNotes ? [] : others,
    scripts,
    judges: editable.filter(({ path }) => isJudge(path) || (started.has(path) && !isOnlyTimed)),
  };
}

export function checkJudges({ judges }: ChangeableFiles): Finding[] {
  if (judges.length === 0) return [];
  return [
    warning(
      "evaluator",
      `The evaluator's own files are editable: ${nameFiles(judges)}. An agent could win by changing how it is judged.`,
      'Add them to "protected", or narrow "editable".',
    ),
  ];
}

export function checkEditable({ genes, code, scripts }: ChangeableFiles): Finding[] {
  if (genes.length + code.length + scripts.length > 0) return [];
  const problem = "The root has no editable code, so nothing could be broken to test the evaluator.";
  return [warning("config", problem, 'Check that "editable" matches committed files that "protected" does not.')];
}

export function nameFiles(files: readonly RootFile[]): string {
  return namePaths(files.map(({ path }) => path));
}
