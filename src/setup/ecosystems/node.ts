// npm, pnpm, Yarn and Bun, with their workspaces.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import picomatch from "picomatch";
import { BENCHMARK_NAME, CHECK_NAME, type Commands, type Ecosystem, shortestFirst } from "./ecosystem";
import type { Project } from "./project";

export const node: Ecosystem = {
  manifests: ["package.json"],
  tools: /\b(?:node|npm|npx|pnpm|yarn|bun|tsx|vitest)\b/,
  suggest,
  recipe(project) {
    const { files, has } = project;
    const { setup, check } = suggest(project);
    const { name: manager } = managerOf(project);
    const manifests = files.filter((file) => posix.basename(file) === "package.json");
    // A copy, unlike a link, points the workspace's own packages at the scratch checkout.
    const installed = manifests.map((file) => posix.join(file, "..", "node_modules")).filter(has);
    // A workspace's package has most of its dependencies above its folder, from where nothing is copied.
    const isInstalled = installed.includes("node_modules") && workspaceAbove(project) === undefined;
    const hasOwnRunner = files.some((file) => /\.test\.[cm]?js$|^test\/.*\.[cm]?js$/.test(file));
    return {
      setup: isInstalled ? undefined : setup[0],
      copy: isInstalled ? installed.map((folder) => `${folder}/**`) : [],
      build: "build" in packageScripts(project) ? `${manager} run build` : undefined,
      tests: withoutUploads(project, check[0]) ?? (hasOwnRunner ? "node --test" : undefined),
      // From version 11, pnpm takes a copied node_modules for outdated, and installs again before each script.
      variables: { ...(manager === "pnpm" && isInstalled && { pnpm_config_verify_deps_before_run: "false" }) },
      protected: manifests.length > 1 ? ["**/package.json"] : [],
    };
  },
};

/** An audit or an upload of coverage after the tests needs the network, and says nothing of a change. */
function withoutUploads(project: Project, tests: string | undefined): string | undefined {
  const { pretest, posttest } = packageScripts(project);
  if (tests !== "npm test" || !/\b(?:aud|audit|coveralls|codecov)\b/.test(String(posttest))) return tests;
  return `${pretest ? "npm run pretest && " : ""}npm test --ignore-scripts`;
}

export function packageScripts(project: Project): Record<string, unknown> {
  return { ...parse(project.read("package.json"))?.scripts };
}

/** The way up, such as "../..", to the workspace that lists this folder as a package. */
function workspaceAbove({ path, read }: Project): string | undefined {
  for (let depth = 1; depth <= path.length; depth++) {
    const up = Array(depth).fill("..").join("/");
    const { workspaces } = parse(read(`${up}/package.json`)) ?? {};
    const ofPnpm = /^packages:(.*(?:\r?\n(?!\w).*)*)/m.exec(read(`${up}/pnpm-workspace.yaml`))?.[1];
    const listed: unknown[] = [
      ofPnpm?.replace(/#.*/g, "").match(/[^\s"',[\]]+/g) ?? workspaces?.packages ?? workspaces,
    ].flat();
    const globs = listed.filter((glob) => typeof glob === "string").map((glob) => glob.replace(/\/$/, ""));
    const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
    const wanted = globs.filter((glob) => /^[^!]/.test(glob));
    if (picomatch(wanted, { ignore })(path.slice(-depth).join("/"))) return up;
  }
  return undefined;
}

function managerOf(project: Project): { name: string; install: string } {
  const up = workspaceAbove(project);
  const has = (file: string): boolean => project.has(posix.join(up ?? "", file));
  const managers = [
    ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
    ["yarn.lock", "yarn", `yarn install ${has(".yarnrc.yml") ? "--immutable" : "--frozen-lockfile"}`],
    ["bun.lock", "bun", "bun install --frozen-lockfile"],
    ["package-lock.json", "npm", "npm ci"],
  ] as const;
  const [, name = "npm", install = "npm install --no-package-lock"] = managers.find(([lock]) => has(lock)) ?? [];
  return { name, install: up === undefined ? install : `(cd ${up} && ${install})` };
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
    project.has("pnpm-workspace.yaml") ||
    workspaceAbove(project) !== undefined;
  return {
    setup: needsInstall ? [install] : [],
    check: shortestFirst(names, CHECK_NAME).map(run),
    command: shortestFirst(names, BENCHMARK_NAME).map(run),
  };
}
