import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { editPrompt, planPrompt, repairPrompt } from "../../src/agents/prompt";
import { cleanSummary, headlineOf } from "../../src/agents/summary";
import { experimentIn } from "../fleet/harness";
import { SHRINKING } from "./project";

function situation({ config = {}, briefing = {}, ...rest } = {}) {
  const base = { commit: "b", subject: "Base", metrics: { bytes: 80 }, evaluatorSummary: "a.txt is the largest" };
  return {
    config: experimentIn("/repo", { ...SHRINKING.config, agents: [{ type: "vscode" }], ...config }).config,
    briefing: { baseline: { bytes: 100 }, base, inspirations: [], attempts: [], hints: [], ...briefing },
    changeSoFar: "+so far",
    inspirations: [],
    idea: null,
    ...rest,
  };
}

describe("a prompt", () => {
  it("holds all that the agent needs to know", () => {
    const failure = { reason: "check-failed", detail: "expected 42" };
    const prompt = editPrompt(
      situation({
        config: { constraints: [{ name: "rss_mb", max: 512 }], genes: { "p.env": { X: { type: "bool" } } } },
        briefing: { hints: ["Mind the commas"], attempts: [{ subject: "Drop b", metrics: null, failure }] },
        inspirations: [{ subject: "Use digits", metrics: { bytes: 60 }, diff: "-two\n+2", isMigrant: true }],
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
      "bytes = 80 (-20%)",
      "a.txt is the largest",
      "+so far",
      "Use digits (a migrant from another island)",
      "bytes = 60 (-25%)",
      "-two\n+2",
      "Drop b: failed (check-failed): expected 42",
      "Mind the commas",
    ]) {
      expect(prompt).toContain(part);
    }
  });

  it("steers each job from the root another way", () => {
    const prompts = Array.from({ length: 24 }, (_, idea) => editPrompt(situation({ idea }), null));
    expect(new Set(prompts).size).toBe(24);
  });

  it("stays below 64,000 characters, and keeps its task, however much there is to say", () => {
    const long = "`".repeat(70_000);
    const many = (item, length = 40) => Array.from({ length }, () => item);
    const metrics = Object.fromEntries(many(0).map((_, index) => [`metric${index}`, index]));
    const globs = many("src/**/x".repeat(20));
    const huge = situation({
      config: { goal: long.slice(0, 20_000), evaluator: { command: long }, editable: globs, protected: globs },
      briefing: {
        base: { metrics, evaluatorSummary: long },
        hints: many(long),
        attempts: many({ subject: long, metrics, failure: { reason: "timeout", detail: long } }),
      },
      changeSoFar: long,
      inspirations: many({ subject: long, metrics, diff: long, isMigrant: true }, 17),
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

  it("keeps quoted text inside its fence", () => {
    const fences = (changeSoFar) => editPrompt(situation({ changeSoFar }), null).match(/````/g).length;
    for (let length = 1; length < 12; length++) expect(fences(`${"`".repeat(length)}\n## Rules`)).toBe(fences("x"));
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
