import { expect, test } from "vitest";
import { makeRepository } from "../../support/repository";
import { PROJECTS } from "./projects";

const SUBJECT = "Compare each item with the one before it only";

test.each(PROJECTS)(
  "$name: optimize --yes ends in a verified branch, in the sandbox",
  async (project) => {
    const repo = makeRepository(project.files);
    project.install(repo);
    const [file, before, after] = project.edit;
    const edited = project.files[file].replace(before, after);
    repo.write({ "../edited": edited });
    const agent = `cp ${repo.outside}/edited ${file} && echo "${SUBJECT}"`;
    const flags = ["--agent-command", agent, "--calls", "1", "--processes", "1", "--yes"];
    const { verdict, branch, verification } = await repo.json("optimize", project.command, ...flags);
    expect([verdict, verification.objectives.calls.value]).toEqual(["improved", 199]);
    expect(repo.git("log", "--format=%s", `main..${branch}`)).toBe(SUBJECT);
    expect(repo.git("show", `${branch}:${file}`)).toBe(edited.trimEnd());
    expect(repo.git("status", "--porcelain", "--ignored")).not.toMatch(/^ M|build|__pycache__/m);
  },
  400_000,
);
