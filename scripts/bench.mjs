// Builds the product, then bundles test/bench/NAME.ts and runs it with the remaining arguments.
import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import "./ensure-dependencies.mjs";

const { build } = await import("esbuild");
const { buildAll } = await import("../esbuild.mjs");

const project = fileURLToPath(new URL("..", import.meta.url));
const [name, ...rest] = process.argv.slice(2);
const outfile = join(project, ".cache/bench", `${basename(name)}.cjs`);

await buildAll();
await build({
  entryPoints: [join(project, "test/bench", `${name}.ts`)],
  outfile,
  bundle: true,
  platform: "node",
  mainFields: ["module", "main"],
  external: ["playwright-core", "esbuild"],
  logLevel: "warning",
});
copyFileSync(join(project, "dist/sql-wasm.wasm"), join(project, ".cache/bench/sql-wasm.wasm"));
process.exitCode = spawnSync(process.execPath, [outfile, ...rest], { cwd: project, stdio: "inherit" }).status ?? 1;
