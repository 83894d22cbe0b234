import { expect, test } from "vitest";
import { code, codeBlock, text } from "../../src/views/report/markdown";

test.each([
  ["keep wall_ms low, -5% (at most)", "keep wall_ms low, -5% (at most)"],
  ["_a_ *b* `c` ~d~ &amp; \\", "\\_a\\_ \\*b\\* \\`c\\` \\~d\\~ \\&amp; \\\\"],
  ["![x](y) <b>|", "!\\[x\\](y) \\<b\\>\\|"],
  ["- one\n# two", "\\- one \\# two"],
  ["1. first", "1\\. first"],
  ["fixes #12, @all", "fixes \\#\u200b12, @\u200ball"],
])("%j stays text", (raw, expected) => {
  expect(text(raw)).toBe(expected);
});

test("code cannot close its own fence", () => {
  expect(code("a `b`\nc")).toBe("`` a `b` c ``");
  expect(codeBlock("text", "```\n# x")).toBe("````text\n```\n# x\n````");
});
