import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const manual = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

const proseOf = (page: string) => readFileSync(page, "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");

function relativeLinks(page: string) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([link, path, anchor]) => ({
    where: `${page} ${link}`,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file and a heading", () => {
  const links = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...manual].flatMap(relativeLinks);
  const dead = links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)));
  expect(links.length).toBeGreaterThan(0);
  expect(dead.map(({ where }) => where)).toEqual([]);
});

test("the manual that the extension holds links to nothing outside itself", () => {
  const architecture = join("docs", "architecture.md");
  const links = manual.filter((page) => page !== architecture).flatMap(relativeLinks);
  const outside = links.filter(({ file }) => !file.startsWith("docs") || file === architecture);
  expect(outside.map(({ where }) => where)).toEqual([]);
});
