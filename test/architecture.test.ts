import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const CORE = ["search", "contract"];
const TOOLS = [...CORE, "host", "shell"];
const WORK = [...TOOLS, "git", "agents", "gene-files", "evaluator", "records", "checkout"];
const FRONT_END = [...CORE, "experiment"];

/** What each folder of src/ may import; docs/architecture.md gives the reasons. */
const ARROWS = {
  search: [],
  contract: ["search"],
  host: CORE,
  git: [...CORE, "host"],
  store: [...CORE, "host"],
  shell: [...CORE, "host"],
  agents: TOOLS,
  "gene-files": TOOLS,
  evaluator: TOOLS,
  records: CORE,
  checkout: WORK,
  worker: WORK,
  fleet: [...CORE, "host", "git"],
  experiment: [...WORK, "store", "fleet"],
  cli: [...FRONT_END, "server"],
  extension: FRONT_END,
  server: FRONT_END,
};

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
        target: target.startsWith(".") ? posix.join(posix.dirname(file), target) : target,
      };
    }),
  );
}

const folderOf = (path) => (path.startsWith("src/") ? path.split("/")[1] : null);
const print = (imports) => imports.map(({ file, target }) => `${file} -> ${target}`);
const imports = importsOf("src");

test("folders import only along the arrows", () => {
  const crossing = imports.filter(({ file, target }) => folderOf(target) && folderOf(target) !== folderOf(file));
  expect(crossing.length).toBeGreaterThan(100);
  expect(print(crossing.filter(({ file, target }) => !ARROWS[folderOf(file)].includes(folderOf(target))))).toEqual([]);
});

test("only the extension imports vscode", () => {
  expect(print(imports.filter(({ file, target }) => target === "vscode" && folderOf(file) !== "extension"))).toEqual(
    [],
  );
});

test("the search has no input, output, clock or global randomness", () => {
  const outside = imports.filter(({ file, target }) => folderOf(file) === "search" && !folderOf(target));
  expect(print(outside.filter(({ target }) => !/^(pure-rand|ml-matrix)/.test(target)))).toEqual([]);
  const impure = sourcesOf("src/search").filter(({ text }) =>
    /Math\.random|Date\.now|new Date|performance\.|\bprocess\.(env|argv|std|hrtime|uptime|pid|platform|cwd)/.test(text),
  );
  expect(impure.map(({ file }) => file)).toEqual([]);
});

test("the webview takes only types, and only from the contract", () => {
  const fromSource = importsOf("webview").filter(({ target }) => folderOf(target));
  expect(fromSource.length).toBeGreaterThan(0);
  expect(print(fromSource.filter(({ isType, target }) => !isType || folderOf(target) !== "contract"))).toEqual([]);
});
