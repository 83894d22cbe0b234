import { JUDGING_FOLDER, RUNNER_SETTINGS, TEST_FILES, wordsOf } from "../evaluation";
import { MANIFESTS } from "./ecosystems/ecosystems";
import { packageScripts } from "./ecosystems/node";
import { openProject } from "./ecosystems/project";

const JUDGING_FILE = /test|spec|bench|perf|eval|check|score|measure/i;
/** These count even where no command names them, as when a Makefile runs or builds them. */
const PLAINLY_JUDGING = /^(?:src\/)?(?:tests?|bench(?:marks?)?)(?:[_-][^/]*)?\.\w+$/i;

/**
 * Globs of what judges a candidate: tests, benchmarks, the files that `commands` run, and the manifests that say
 * what those commands mean. An agent that could change them could win without improving anything.
 */
export async function proposeProtected(dir: string, commands: readonly string[]): Promise<string[]> {
  const project = await openProject(dir);
  const { files } = project;
  const folders = new Set<string>();
  const testGlobs = new Set<string>();
  const others: string[] = [];
  for (const file of files) {
    const parts = file.split("/").slice(0, -1);
    const depth = parts.findIndex((part) => JUDGING_FOLDER.test(part));
    const glob = TEST_FILES.find(([pattern]) => pattern.test(file))?.[1];
    if (depth !== -1) folders.add(`${depth === 0 ? "" : "**/"}${parts[depth]}/**`);
    else if (glob) testGlobs.add(glob);
    else others.push(file);
  }
  const words = commands.flatMap(wordsOf);
  const scripts = Object.entries(packageScripts(project)).filter(([name]) => words.includes(name));
  const named = new Set([...words, ...scripts.flatMap(([, script]) => wordsOf(String(script)))]);
  // A command may also name the program to improve, so the file's own name must say that it judges.
  const judges = others.filter(
    (file) =>
      MANIFESTS.includes(file) ||
      PLAINLY_JUDGING.test(file) ||
      RUNNER_SETTINGS.test(file) ||
      (named.has(file) && JUDGING_FILE.test(file)),
  );
  return [...folders, ...testGlobs, ...judges];
}
