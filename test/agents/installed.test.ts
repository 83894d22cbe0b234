import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { checkAgents, findInstalledAgents } from "../../src/agents/installed";
import { experimentIn } from "../fleet/harness";
import { scratchFolder } from "../support/repository";

describe("before a run", () => {
  it("only executable files in the PATH's absolute folders count as installed", () => {
    const bin = scratchFolder();
    writeFileSync(join(bin, "codex"), "", { mode: 0o755 });
    writeFileSync(join(bin, "claude"), "", { mode: 0o644 });
    mkdirSync(join(bin, "gemini"));
    expect(findInstalledAgents({ PATH: bin })).toEqual(["codex"]);
    expect(findInstalledAgents({ PATH: relative(".", bin) })).toEqual([]);
  });

  it("an agent that cannot work is refused with the remedy", () => {
    const check = (agent, { env = {}, hasEditorModel = false } = {}) =>
      checkAgents(experimentIn("/repo", { agents: [agent] }).config, { env, hasEditorModel });
    expect(() => check({ type: "gemini" })).toThrow("npm install -g @google/gemini-cli");
    expect(() => check({ type: "vscode" })).toThrow("Start Experiment");
    expect(() => check({ type: "openai", model: "m" })).toThrow("OPENAI_API_KEY is not set");
    expect(() => check({ type: "vscode" }, { hasEditorModel: true })).not.toThrow();
    expect(() => check({ type: "openai", model: "m", baseUrl: "http://127.0.0.1:11434/v1" })).not.toThrow();
  });
});
