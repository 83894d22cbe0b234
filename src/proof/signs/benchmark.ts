import { posix } from "node:path";
import type { Experiment } from "../../contract";
import { fromRaw, listFiles, readFileAt } from "../../git";

const BENCHMARK_PATH = /(?:^|[/._-])(?:bench(?:es|marks?)?|perf|workloads?)(?:[/._-]|$)/i;
const MAX_FILES = 40;
const MAX_FILE_BYTES = 256 * 1024;

/** The measuring command, the files that it names, and those whose own names say that they are a benchmark. */
export async function readBenchmark({ config, workspace }: Experiment, root: string): Promise<string> {
  const { command = "", sameOutput = "" } = config.evaluator;
  const paths = (await listFiles(workspace.top, root)).map(({ rawPath }) => fromRaw(rawPath));
  const namedIn = (line: string): string[] => {
    const words = line.split(/[\s"'=;&|<>()]+/).map((word) => posix.join(workspace.prefix, word));
    return paths.filter((path) => words.includes(path));
  };
  const others = [...namedIn(command), ...namedIn(sameOutput)];
  const byName = paths.filter((path) => BENCHMARK_PATH.test(path) && !others.includes(path) && !path.endsWith(".md"));
  return `${command}\n${await readTexts(workspace.top, root, [...namedIn(command), ...byName])}`;
}

export async function readTexts(top: string, commit: string, paths: readonly string[]): Promise<string> {
  const texts: string[] = [];
  for (const path of paths.slice(0, MAX_FILES)) {
    texts.push((await readFileAt(top, commit, path)).toString("utf8", 0, MAX_FILE_BYTES));
  }
  return texts.join("\n");
}
