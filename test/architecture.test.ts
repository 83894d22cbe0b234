import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** A folder of src/ may import only from the rows above its own; docs/architecture.md gives the reasons. */
const ROWS = [
  ["search"],
  ["contract"],
  ["present", "host"],
  ["git", "shell"],
  ["store"],
  ["agents", "gene-files", "records"],
  ["evaluation"],
  ["proof"],
  ["worker", "fleet"],
  ["scheduler", "views"],
  ["setup", "live"],
  ["api"],
  ["extension", "server", "mcp"],
  ["cli"],
];
const FRONT_ENDS = ROWS.slice(-2).flat();
const MAX_FILES_IN_A_FOLDER = 15;

function sourcesOf(dir) {
  return readdirSync(dir, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => posix.join(dir, file.replaceAll("\\", "/")))
    .map((file) => ({ file, text: readFileSync(file, "utf8") }));
}

function importsOf(dir) {
  const pattern = /^(?:import|export)( type)?(?: [^;"]* from)? "([^"]+)";|\bimport\("([^"]+)"\)/gm;
  return sourcesOf(dir).flatMap(({ file, text }) =>
    [...text.matchAll(pattern)].map(([, type, name, lazyName]) => {
      const target = name ?? lazyName;
      return {
        file,
        isType: Boolean(type),
        isLazy: Boolean(lazyName),
        target: target.startsWith(".") ? posix.join(posix.dirname(file), target) : target,
      };
    }),
  );
}

const folderOf = (path) => (path.startsWith("src/") ? path.split("/")[1] : null);
const print = (imports) => imports.map(({ file, target }) => `${file} -> ${target}`);
const imports = importsOf("src");

const rowOf = (path) => ROWS.findIndex((row) => row.includes(folderOf(path)));
const crossing = imports.filter(({ file, target }) => folderOf(target) && folderOf(target) !== folderOf(file));

test("a folder imports only from the rows above its own", () => {
  expect(readdirSync("src").filter((folder) => !ROWS.flat().includes(folder))).toEqual([]);
  expect(crossing.length).toBeGreaterThan(100);
  expect(print(crossing.filter(({ file, target }) => rowOf(target) >= rowOf(file)))).toEqual([]);
});

test("front ends import only the api, the contract and the wording", () => {
  const allowed = ["api", "contract", "present", ...FRONT_ENDS];
  const ofFrontEnds = crossing.filter(({ file }) => FRONT_ENDS.includes(folderOf(file)));
  expect(print(ofFrontEnds.filter(({ target }) => !allowed.includes(folderOf(target))))).toEqual([]);
});

test("other folders are reached through their entry file, unless one part is loaded late", () => {
  expect(print(crossing.filter(({ target, isLazy }) => !isLazy && target.split("/").length > 2))).toEqual([]);
});

test("every folder opens with what it is for, and can be taken in at a glance", () => {
  for (const folder of readdirSync("src")) {
    const entry = ["index.ts", "main.ts"].map((name) => `src/${folder}/${name}`).find(existsSync);
    expect(readFileSync(entry, "utf8"), entry).toMatch(/^\/\/ \w/);
  }
  const folders = sourcesOf("src").map(({ file }) => posix.dirname(file));
  const crowded = folders.filter((dir) => folders.filter((other) => other === dir).length > MAX_FILES_IN_A_FOLDER);
  expect([...new Set(crowded)]).toEqual([]);
});

test("only the extension imports vscode", () => {
  expect(print(imports.filter(({ file, target }) => target === "vscode" && folderOf(file) !== "extension"))).toEqual(
    [],
  );
});

test.for(["search", "present"])("%s has no input, output, clock or global randomness", (folder) => {
  const outside = imports.filter(({ file, target }) => folderOf(file) === folder && !folderOf(target));
  expect(print(outside.filter(({ target }) => !/^(pure-rand|ml-matrix|jsep)/.test(target)))).toEqual([]);
  const impure = sourcesOf(`src/${folder}`).filter(({ text }) =>
    /Math\.random|Date\.now|new Date|performance\.|\bprocess\.(env|argv|std|hrtime|uptime|pid|platform|cwd)/.test(text),
  );
  expect(impure.map(({ file }) => file)).toEqual([]);
});

test("the webview takes only the wording, and types from the contract", () => {
  const fromSource = importsOf("webview").filter(({ target }) => folderOf(target));
  expect(fromSource.length).toBeGreaterThan(0);
  const isAllowed = ({ isType, target }) =>
    folderOf(target) === "present" || (isType && folderOf(target) === "contract");
  expect(print(fromSource.filter((one) => !isAllowed(one)))).toEqual([]);
});
