import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const project = fileURLToPath(new URL(".", import.meta.url));

const QUEUE_LIBRARIES = 'export { Queue, UnrecoverableError, Worker } from "bullmq"; export { Redis } from "ioredis";';

/** These are over a megabyte that few runs need, so they are one file that is read only when a queue is used. */
const queueLibrariesApart = {
  name: "queue-libraries-apart",
  setup({ onResolve }) {
    onResolve({ filter: /^(bullmq|ioredis)$/ }, () => ({ path: "./queue-libraries.js", external: true }));
  },
};

/** Builds every bundle into `outdir`. The tests pass a folder of their own. */
export async function buildAll(outdir = join(project, "dist")) {
  await mkdir(outdir, { recursive: true });
  const shared = { absWorkingDir: project, bundle: true, outdir, minify: true, keepNames: true, logLevel: "warning" };
  const node = { ...shared, platform: "node", target: "node20", format: "cjs", mainFields: ["module", "main"] };
  const frontEnd = { ...node, plugins: [queueLibrariesApart] };
  const bundles = [
    { ...frontEnd, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } },
    { ...node, entryPoints: { worker: "src/worker/main.ts" } },
    {
      ...node,
      stdin: { contents: QUEUE_LIBRARIES, resolveDir: project },
      outdir: undefined,
      outfile: join(outdir, "queue-libraries.js"),
    },
    { ...frontEnd, entryPoints: { extension: "src/extension/main.ts" }, external: ["vscode"] },
    { ...frontEnd, entryPoints: { "extension-thread": "src/api/thread/main.ts" } },
    { ...shared, entryPoints: { dashboard: "webview/main.ts" }, platform: "browser", format: "iife", keepNames: false },
  ];
  await Promise.all([
    ...bundles.map((bundle) => build(bundle)),
    copyFile(join(project, "node_modules/sql.js/dist/sql-wasm.wasm"), join(outdir, "sql-wasm.wasm")),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildAll();
