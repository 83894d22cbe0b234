import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownBlock, markdownText, plain, plainLine } from "../../src/extension/plain-text";

const pieces = [..."$()[]\\`*_<>|#!&\n\r a", "http://", "www.", "a@b.c", "command:", "```"];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
const holds = (check: (text: string) => void) => fc.assert(fc.property(hostile, check), { seed: 1, numRuns: 500 });
const visible = (text: string) => text.replaceAll("\u200b", "");

test("a label reads the same but holds no icon and no link", () => {
  holds((text) => {
    expect(visible(plain(text))).toBe(text);
    expect(plain(text)).not.toMatch(/\$\(|\]\(/);
  });
});

test("a line is one line, and bounded", () => {
  expect(plainLine(" a\r\n\tb ")).toBe("a b");
  expect(plainLine("x".repeat(500), 5)).toBe("xxxx…");
});

test("in Markdown every mark is escaped and no address is whole", () => {
  holds((text) => {
    const markdown = markdownText(text);
    expect(markdown.replace(/\\./g, "")).toMatch(/^[a-z \u200b]*$/);
    const rendered = markdown.replace(/\\(.)/g, "$1");
    expect(rendered).not.toMatch(/:\/\/|www\.|@\w/);
    expect(visible(rendered)).toBe(text.replace(/\s+/g, " ").trim());
  });
});

test("no line leaves a block, and a long one keeps its first and last lines", () => {
  holds((text) => {
    for (const line of markdownBlock(text).split(/[\r\n]/)) expect(line).toMatch(/^ {4}/);
  });
  expect(markdownBlock("1\n2\n3\n4\n5\n6", 4)).toBe("    1\n    …\n    5\n    6");
});
