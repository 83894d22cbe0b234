import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const project = fileURLToPath(new URL(".", import.meta.url));

/** Builds every bundle into `outdir`. The tests pass a folder of their own. */
export async function buildAll(outdir = join(project, "dist")) {
  await mkdir(outdir, { recursive: true });
  const shared = { absWorkingDir: project, bundle: true, outdir, minify: true, keepNames: true, logLevel: "warning" };
  const node = { ...shared, platform: "node", target: "node20", format: "cjs", mainFields: ["module", "main"] };
  const bundles = [
    { ...node, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } },
    { ...node, entryPoints: { worker: "src/worker/main.ts" } },
    { ...node, entryPoints: { extension: "src/extension/main.ts" }, external: ["vscode"] },
    { ...shared, entryPoints: { dashboard: "webview/main.ts" }, platform: "browser", format: "iife" },
  ];
  await Promise.all([
    ...bundles.map((bundle) => build(bundle)),
    copyFile(join(project, "node_modules/sql.js/dist/sql-wasm.wasm"), join(outdir, "sql-wasm.wasm")),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildAll();
