import { existsSync, readFileSync } from "node:fs";
import { copyFile, mkdir, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const project = fileURLToPath(new URL(".", import.meta.url));

/** Large libraries that few runs need. Each group is one file, which all bundles share and read on first use. */
const LIBRARIES_APART = [
  {
    file: "queue-libraries.js",
    filter: /^(bullmq|ioredis)$/,
    contents: 'export { Queue, UnrecoverableError, Worker } from "bullmq"; export { Redis } from "ioredis";',
  },
  { file: "http-library.js", filter: /^undici$/, contents: 'export { EnvHttpProxyAgent, request } from "undici";' },
  {
    file: "mcp-library.js",
    filter: /^@modelcontextprotocol\/server/,
    contents: `export { McpServer } from "@modelcontextprotocol/server";
      export { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";`,
  },
];

const librariesApart = {
  name: "libraries-apart",
  setup({ onResolve }) {
    for (const { file, filter } of LIBRARIES_APART)
      onResolve({ filter }, () => ({ path: `./${file}`, external: true }));
  },
};

/**
 * Importing one name from a folder's index.ts would run the whole folder and its libraries at start-up, even the parts
 * that are meant to load on first use. So each such import is pointed at the file that defines the name.
 */
const importsPastEntryFiles = {
  name: "imports-past-entry-files",
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const contents = source.replace(/^import \{([^}]*)\} from "(\.[^"]*)";/gm, (statement, list, from) => {
        const module = resolve(dirname(path), from);
        if (!existsSync(join(module, "index.ts"))) return statement;
        const items = list.split(",").map((item) => item.trim());
        const values = items.filter((item) => item !== "" && !item.startsWith("type "));
        const imports = values.map(
          (item) => `import { ${item} } from ${JSON.stringify(definerOf(item.split(" ")[0], module))};`,
        );
        // The line breaks stay, so that errors name the right line.
        return imports.join("") + statement.replace(/[^\n]/g, "");
      });
      return { contents, loader: "ts" };
    });
  },
};

function definerOf(name, module) {
  const entry = join(module, "index.ts");
  if (!existsSync(entry)) return module;
  const exports = [...readFileSync(entry, "utf8").matchAll(/^export \{([^}]*)\} from "([^"]*)";/gm)];
  const from = exports.find(([, list]) => list.split(/[\s,]+/).includes(name))?.[2];
  return from ? definerOf(name, resolve(module, from)) : module;
}

/** Under Electron, `fs` takes an .asar file in the user's repository for a folder. Its `original-fs` does not. */
const fsWithoutAsar = {
  name: "fs-without-asar",
  setup({ onResolve, onLoad }) {
    const namespace = "fs-without-asar";
    onResolve({ filter: /^node:fs(\/promises)?$/, namespace: "file" }, ({ path }) => ({ path, namespace }));
    onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `const name = process.versions.electron ? "original-fs" : "node:fs";
        module.exports = require(name)${path === "node:fs" ? "" : ".promises"};`,
    }));
  },
};

/** Builds every bundle into `outdir`. The tests pass a folder of their own. */
export async function buildAll(outdir = join(project, "dist")) {
  await mkdir(outdir, { recursive: true });
  const shared = {
    plugins: [importsPastEntryFiles, fsWithoutAsar],
    absWorkingDir: project,
    bundle: true,
    outdir,
    minify: true,
    keepNames: true,
    logLevel: "warning",
  };
  const library = { ...shared, platform: "node", target: "node20", format: "cjs", mainFields: ["module", "main"] };
  const node = { ...library, plugins: [...shared.plugins, librariesApart], supported: { "dynamic-import": false } };
  const bundles = [
    { ...node, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } },
    { ...node, entryPoints: { worker: "src/worker/main.ts" } },
    { ...node, entryPoints: { measure: "src/agents/measuring/main.ts" } },
    ...LIBRARIES_APART.map(({ file, contents }) => ({
      ...library,
      stdin: { contents, resolveDir: project },
      outdir: undefined,
      outfile: join(outdir, file),
    })),
    { ...node, entryPoints: { extension: "src/extension/main.ts" }, external: ["vscode"] },
    { ...node, entryPoints: { "extension-thread": "src/api/thread/main.ts" } },
    { ...shared, entryPoints: { dashboard: "webview/main.ts" }, platform: "browser", format: "iife", keepNames: false },
  ];
  await Promise.all([
    ...bundles.map((bundle) => build(bundle)),
    ...["win32_x64", "win32_arm64"].map((system) =>
      copyFile(
        join(project, `node_modules/koffi/build/koffi/${system}/koffi.node`),
        join(outdir, `koffi-${system}.node`),
      ),
    ),
    copyFile(join(project, "node_modules/sql.js/dist/sql-wasm.wasm"), join(outdir, "sql-wasm.wasm")),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildAll();
