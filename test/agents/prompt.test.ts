import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cutAtHunks, placesIn } from "../../src/agents/prompts/diffs";
import { editPrompt, planPrompt, repairPrompt } from "../../src/agents/prompts/prompt";
import { cleanSummary, headlineOf } from "../../src/agents/summary";
import { experimentIn } from "../fleet/harness";
import { SHRINKING } from "./project";

function situation({ config = {}, briefing = {}, ...rest } = {}) {
  const base = { metrics: { bytes: 80, unasked: 1 }, margins: { bytes: 2 }, evaluatorSummary: "a.txt is the largest" };
  return {
    config: experimentIn("/repo", { ...SHRINKING.config, agents: [{ type: "vscode" }], ...config }).config,
    briefing: { baseline: { bytes: 100 }, base, noise: { bytes: 0.03 }, notebook: [], hints: [], ...briefing },
    held: [1],
    shown: [],
    idea: null,
    timeoutSeconds: 1200,
    ...rest,
  };
}

const entry = (job, idea, rest) => ({ job, idea, state: "measured", places: [], effects: null, why: null, ...rest });
const gain = { gains: true, effects: { bytes: { change: -0.25, low: -0.3, high: -0.2 } } };
const diffOf = (path, ...hunks) =>
  `diff --git a/${path} b/${path}\nindex 1..2\n--- a/${path}\n+++ b/${path}\n${hunks.join("")}`;
const hunk = (line, text) => `@@ -${line},2 +${line},2 @@\n same\n-old\n+${text}\n`;

describe("a diff in a prompt", () => {
  const diff = diffOf("a.js", hunk(1, "x".repeat(300)), hunk(20, "y")) + diffOf("b c.js", hunk(7, "cachedTable"));

  it("keeps the hunk that its title names, and says where the rest is", () => {
    expect(cutAtHunks(diff, "Cache the table", 70)).toBe(
      `--- b c.js\n${hunk(7, "cachedTable")}(Too long to show: more at a.js:2)\n`,
    );
    expect(placesIn(diff)).toEqual(["a.js:2", "b c.js:8"]);
  });

  it("holds each hunk whole or not at all", () => {
    const texts = fc.array(fc.string({ maxLength: 80, size: "max" }), { minLength: 1 });
    const property = fc.property(texts, fc.nat(600), (lines, maxChars) => {
      const hunks = lines.map((text, index) => hunk(index + 1, text));
      const cut = cutAtHunks(diffOf("a", ...hunks), "", maxChars).replace(/^\(Too long.*\n/m, "");
      expect(cut.length).toBeLessThanOrEqual(maxChars);
      expect(cut.replace("--- a\n", "")).toBe(hunks.filter((one) => cut.includes(one)).join(""));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("a prompt", () => {
  it("holds all that the agent needs to know", () => {
    const notebook = [
      entry(1, "Drop the commas", gain),
      entry(2, "Use digits", { ...gain, places: ["src/a.txt:2"] }),
      entry(3, "Drop b", { state: "failed", why: "check-failed: expected 42" }),
      entry(4, "Use Latin", { ...gain, state: "struck-out" }),
      entry(5, "Look at the data", { state: "running" }),
    ];
    const prompt = editPrompt(
      situation({
        config: { constraints: [{ name: "rss_mb", max: 512 }], genes: { "p.env": { X: { type: "bool" } } } },
        briefing: { hints: ["Mind the commas"], notebook },
        shown: [{ job: 2, diff: diffOf("src/a.txt", hunk(1, "2")), isMigrant: true }],
      }),
      null,
    );
    for (const part of [
      "Say the same in fewer bytes.",
      "minimise bytes",
      "rss_mb must be at most 512",
      "only: src, test",
      "test/**",
      "X in p.env",
      "bytes = 80 (-20.0% ± 2.0% on the original); one comparison strays by up to 3.0% by chance",
      "a.txt is the largest",
      "In your code already:\n- #1 Drop the commas",
      "again:\n- #2 Use digits [src/a.txt:2]: bytes -25.0% (-30.0% to -20.0%)",
      "(from another island)\n````diff\n--- src/a.txt\n@@",
      "#3 Drop b: check-failed: expected 42",
      "in any form:\n- #4 Use Latin\n",
      "right now:\n- #5 Look at the data\n",
      "Mind the commas",
    ]) {
      expect(prompt).toContain(part);
    }
    expect(prompt).not.toContain("unasked");
  });

  it("keeps an agent out of the other hot functions only while others work, and never the first", () => {
    const spot = { name: "scan", file: "a.js", line: 10, share: 0.6 };
    const promptOf = (hasCompany, idea = 1) => editPrompt(situation({ briefing: { spot, hasCompany }, idea }), null);
    expect(promptOf(true, 0)).toMatch(/Begin at scan in a\.js.*whole program is yours.*about 10 min/s);
    expect(promptOf(true)).toMatch(/Begin at scan in a\.js.*only where your own change needs it/s);
    expect(promptOf(false)).toMatch(/Begin at scan in a\.js.*take that too/s);
  });

  it("keeps quoted text inside its fence", () => {
    const fences = (plan) => editPrompt(situation(), plan).match(/````/g).length;
    for (let length = 1; length < 12; length++) expect(fences(`${"`".repeat(length)}\n## Rules`)).toBe(fences("x"));
  });

  it("stays below 64,000 characters, and keeps its task, however much there is to say", () => {
    const long = "`".repeat(70_000);
    const many = (item, length = 40) => Array.from({ length }, () => item);
    const metrics = Object.fromEntries(many(0).map((_, index) => [`metric${index}`, index]));
    const globs = many("src/**/x".repeat(20));
    const huge = situation({
      config: { goal: long.slice(0, 20_000), evaluator: { command: long }, editable: globs, protected: globs },
      briefing: {
        base: { metrics, margins: {}, evaluatorSummary: long },
        hints: many(long),
        notebook: many(0, 100).map((_, job) => entry(job, long, { why: long })),
      },
      shown: [0, 1, 2, 3].map((job) => ({ job, diff: diffOf("a", ...many(hunk(1, "x"), 900)), isMigrant: true })),
      idea: 9,
    });
    const summary = cleanSummary(long);
    const repair = repairPrompt(huge, { summary, diff: long, output: `${long} the end` });
    for (const prompt of [planPrompt(huge), editPrompt(huge, summary), repair]) {
      expect(prompt.length).toBeLessThan(64_000);
      expect(prompt).toContain("## Your task");
    }
    expect(repair).toContain("the end");
  });
});

describe("a summary's subject", () => {
  it.each([
    ["Cache the table\n\nIt was rebuilt.", "Cache the table"],
    ["\n## Summary\n\n- **Cache the table**", "Cache the table"],
    ["```\nCache the table\n```", "Cache the table"],
    ["Subject: `Cache the table`", "Cache the table"],
    ["\x1b[32mCache the\x07\ttable\x1b[0m\r\nMore", "Cache the table"],
    ["`parse` calls `scan`", "`parse` calls `scan`"],
    ["---\n", null],
  ])("of %j is %j", (summary, subject) => {
    expect(headlineOf(cleanSummary(summary))).toBe(subject);
  });

  it("is always one short line of printable, well-formed text", () => {
    const property = fc.property(fc.string({ unit: "binary", maxLength: 300, size: "max" }), (text) => {
      const subject = headlineOf(cleanSummary(text)) ?? "";
      expect(subject.length).toBeLessThanOrEqual(72);
      expect(subject).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u);
    });
    fc.assert(property, { seed: 1 });
  });
});
