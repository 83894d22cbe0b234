// npm, pnpm, Yarn and Bun, with their workspaces.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { BENCHMARK_NAME, CHECK_NAME, type Commands, type Ecosystem, shortestFirst } from "./ecosystem";
import type { Project } from "./project";

export const node: Ecosystem = {
  manifests: ["package.json"],
  tools: /\b(?:node|npm|npx|pnpm|yarn|bun|tsx|vitest)\b/,
  suggest,
  recipe(project) {
    const { files, has } = project;
    const { setup, check } = suggest(project);
    const manifests = files.filter((file) => posix.basename(file) === "package.json");
    // A copy, unlike a link, points the workspace's own packages at the scratch checkout.
    const installed = manifests.map((file) => posix.join(file, "..", "node_modules")).filter(has);
    const isInstalled = installed.includes("node_modules");
    const hasOwnRunner = files.some((file) => /\.test\.[cm]?js$|^test\/.*\.[cm]?js$/.test(file));
    return {
      setup: isInstalled ? undefined : setup[0],
      copy: isInstalled ? installed.map((folder) => `${folder}/**`) : [],
      build: "build" in packageScripts(project) ? `${managerOf(project).name} run build` : undefined,
      tests: check[0] ?? (hasOwnRunner ? "node --test" : undefined),
      protected: manifests.length > 1 ? ["**/package.json"] : [],
    };
  },
};

export function packageScripts(project: Project): Record<string, unknown> {
  return { ...parse(project.read("package.json"))?.scripts };
}

function managerOf({ has }: Project): { name: string; install: string } {
  const managers = [
    ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
    ["yarn.lock", "yarn", `yarn install ${has(".yarnrc.yml") ? "--immutable" : "--frozen-lockfile"}`],
    ["bun.lock", "bun", "bun install --frozen-lockfile"],
    ["package-lock.json", "npm", "npm ci"],
  ] as const;
  const [, name = "npm", install = "npm install --no-package-lock"] = managers.find(([lock]) => has(lock)) ?? [];
  return { name, install };
}

function suggest(project: Project): Omit<Commands, "keep"> {
  const { name: manager, install } = managerOf(project);
  const names = Object.entries(packageScripts(project))
    .filter(([, script]) => !String(script).includes("no test specified"))
    .map(([name]) => name);
  const run = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  const needsInstall =
    /"(?:dependencies|devDependencies|workspaces)"/.test(project.read("package.json")) ||
    project.has("pnpm-workspace.yaml");
  return {
    setup: needsInstall ? [install] : [],
    check: shortestFirst(names, CHECK_NAME).map(run),
    command: shortestFirst(names, BENCHMARK_NAME).map(run),
  };
}
