import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeChange } from "../../src/agents/change-vector";
import { UserError } from "../../src/contract/errors";
import { scratchFolder } from "../support/repository";
import { scriptedModel } from "./project";

const LOCAL = { embedding: null, stateDir: "", env: {} };
const diffOf = (path, line) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n+${line}\n`;
const distance = (a, b) => Math.hypot(...a.map((value, index) => value - b[index]));

describe("describeChange", () => {
  it("puts a change nearer to its like than to one in another place or of other words", async () => {
    const [one, ...others] = await Promise.all(
      [
        diffOf("src/cache/lru.js", "const cached = memo.get(key);"),
        diffOf("src/cache/lru.js", "const cached = memo.get(id);"),
        diffOf("src/cache/lru.js", "while (index < limit) index += 4;"),
        diffOf("lib/parser/scan.c", "while (index < limit) index += 4;"),
      ].map((diff) => describeChange(diff, LOCAL)),
    );
    const distances = others.map((other) => distance(one, other));
    expect(distances).toEqual(distances.toSorted());
    expect(distances[0]).toBeGreaterThan(0);
  });

  it("gives 64 short numbers for any text, the same whatever its line ends", async () => {
    const property = fc.asyncProperty(fc.string({ unit: "grapheme" }), async (line) => {
      const vector = await describeChange(diffOf("a.txt", line), LOCAL);
      expect(vector).toHaveLength(64);
      expect(JSON.parse(JSON.stringify(vector))).toEqual(vector);
      expect(Math.hypot(...vector)).toBeCloseTo(1, 1);
      expect(await describeChange(diffOf("a.txt", `${line}\r`), LOCAL)).toEqual(vector);
    });
    await fc.assert(property, { seed: 1 });
    expect(await describeChange("", LOCAL)).toEqual(new Array(64).fill(0));
  });

  it("asks an embedding endpoint once for each content and model", async () => {
    const { url, requests } = await scriptedModel(({ body }) => {
      const embedding = Array.from({ length: 768 }, (_, index) => Math.sin(index * body.input.length));
      return { json: { data: [{ embedding }] } };
    });
    const stateDir = scratchFolder();
    const embed = (line, model = "small") =>
      describeChange(diffOf("a.js", line), { embedding: { baseUrl: url, model, apiKeyEnv: "KEY" }, stateDir, env: {} });
    const first = await embed("one");
    expect(first).toHaveLength(64);
    expect(await embed("one")).toEqual(first);
    expect(await embed("long ".repeat(10_000))).not.toEqual(first);
    await embed("one", "large");
    expect(requests.map(({ body }) => [body.model, body.input.length])).toEqual([
      ["small", 9],
      ["small", 6000],
      ["large", 9],
    ]);
  });

  it("sends a shorter text of every file to a server that refuses long ones", async () => {
    const { url, requests } = await scriptedModel(({ body }) =>
      body.input.length > 1600
        ? { status: 500, message: "input (1800 tokens) is too large to process" }
        : { json: { data: [{ embedding: [1, 2] }] } },
    );
    const diff = ["a.js", "b.js"].map((path) => diffOf(path, "long ".repeat(2000))).join("\n");
    const embedding = { baseUrl: url, model: "small", apiKeyEnv: "KEY" };
    expect(await describeChange(diff, { embedding, stateDir: scratchFolder(), env: {} })).toHaveLength(64);
    expect(requests.map(({ body }) => body.input.length)).toEqual([6000, 3000, 1500]);
    expect(requests[2].body.input).toContain("b.js");
  });

  it("fails with a remedy, and without the key, when the endpoint does", async () => {
    const { url } = await scriptedModel(() => ({ status: 401, message: "Bad key dummy-secret" }));
    const embedding = { baseUrl: url, model: "small", apiKeyEnv: "KEY" };
    const options = { embedding, stateDir: scratchFolder(), env: { KEY: "dummy-secret" } };
    const error = await describeChange(diffOf("a.js", "one"), options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(/Bad key \[KEY\].*valid key in KEY/s);
  });
});
