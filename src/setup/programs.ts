// The files that an evaluator's commands run.
import { posix } from "node:path";
import { programsOf } from "../evaluation";
import { findCheckout, listLocalEdits } from "../git";
import { packageScripts } from "./ecosystems/node";
import { openProject } from "./ecosystems/project";

/**
 * The programs of these commands, and of the package scripts that they name, that are new or edited in `dir`. They
 * work there, and are missing or older in the fresh checkout in which a commit is measured.
 */
export async function findUncommittedPrograms(
  dir: string,
  commands: readonly (string | undefined)[],
): Promise<string[]> {
  const checkout = await findCheckout(dir);
  if (!checkout) return [];
  const lines = commands.filter((line) => line !== undefined);
  const words = lines.flatMap((line) => line.split(/[\s;&|]+/));
  const scripts = Object.entries(packageScripts(await openProject(dir))).filter(([name]) => words.includes(name));
  const programs = [...lines, ...scripts.map(([, script]) => String(script))].flatMap(programsOf);
  if (scripts.length > 0) programs.push("package.json");
  const edited = new Set((await listLocalEdits(checkout.top)).map(({ path }) => path));
  return [...new Set(programs)].filter((program) => edited.has(posix.join(checkout.prefix, program)));
}
