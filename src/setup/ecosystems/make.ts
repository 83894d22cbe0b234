import { wordsOf } from "../../evaluation";
import { BENCHMARK_NAME, CHECK_NAME, type Ecosystem, shortestFirst } from "./ecosystem";
import type { Project } from "./project";

const MAKEFILES = ["GNUmakefile", "Makefile", "makefile"];

export const make: Ecosystem = {
  manifests: MAKEFILES,
  tools: /\bmake\b/,
  suggest: (project) => ({ check: commands(project, CHECK_NAME), command: commands(project, BENCHMARK_NAME) }),
  recipe(project, command) {
    const [program = ""] = wordsOf(command);
    return {
      build: targetsOf(project).includes(program) ? `make ${program}` : "make",
      tests: commands(project, CHECK_NAME)[0],
    };
  },
};

function targetsOf({ read }: Project): string[] {
  const text = MAKEFILES.map(read).join("\n");
  return [...text.matchAll(/^([\w/-]+)[ \t]*:(?!:?=)/gm)].map(([, name = ""]) => name);
}

function commands(project: Project, pattern: RegExp): string[] {
  return shortestFirst(targetsOf(project), pattern).map((name) => `make ${name}`);
}
