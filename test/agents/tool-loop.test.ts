import dns from "node:dns";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createScope } from "../../src/agents/scope";
import { openAiModel } from "../../src/agents/tool-loop/openai-model";
import { toolLoopAgent } from "../../src/agents/tool-loop/tool-loop";
import { createTools } from "../../src/agents/tool-loop/tools";
import { encodeText } from "../../src/host/files/text-encoding";
import { experimentIn } from "../fleet/harness";
import { SHRINKING, scriptedModel, shrinkingRepository } from "./project";

function workplace(files = {}) {
  const repo = shrinkingRepository({}, files);
  const scope = createScope(experimentIn(repo.dir, { ...SHRINKING.config, agents: [{ type: "vscode" }] }));
  const place = { top: repo.dir, dir: repo.dir, scope, isSetupPath: (path) => path === ".env" };
  const { signal } = new AbortController();
  const tools = createTools(place, { canEdit: true, signal });
  return { repo, place, call: (name, input) => tools.run({ id: "1", name, input: JSON.stringify(input) }) };
}

async function runLoop(script, { kind = "edit", env = {}, signal = new AbortController().signal, ...agent } = {}) {
  const model = await scriptedModel(script);
  const { repo, place } = workplace({ "src/long.txt": `${"x".repeat(99)}\n`.repeat(500) });
  const baseUrl = `${model.url}/v1/`;
  const config = { name: "local", model: "m", baseUrl, apiKeyEnv: "KEY", timeoutSeconds: 60, options: {}, ...agent };
  const result = await toolLoopAgent(config, openAiModel(config, env))({ kind, prompt: "Go", place, signal, log() {} });
  return { ...result, repo, requests: model.requests };
}

const EDIT = { name: "edit_file", input: { path: "src/a.txt", old_text: "slow and wordy", new_text: "$& fast" } };
const editThenAnswer = ({ turn }) => (turn === 0 ? { call: EDIT } : { text: "<think>Hm</think>Shorten a" });

describe("the tools", () => {
  it("list, search, read, write and delete", async () => {
    const { call, repo } = workplace();
    expect(await call("list_files", { path: "src" })).toBe("src/a.txt\nsrc/b.txt");
    expect(await call("search", { text: "ANOTHER" })).toBe("src/b.txt:1: another line");
    expect(await call("read_file", { path: "src/b.txt" })).toBe("another line\n");
    await call("write_file", { path: "src/new/c.txt", content: "c" });
    await call("delete_file", { path: "src/b.txt" });
    expect([repo.read("src/new/c.txt"), repo.exists("src/b.txt")]).toEqual(["c", false]);
  });

  it.each(["utf8-bom", "utf16le-bom", "latin1"])("keep a file's %s and its line ends", async (encoding) => {
    const { call, repo } = workplace({ "src/a.txt": encodeText({ text: "é(1)\r\ntwo\r\nthree\r\n", encoding }) });
    await call("edit_file", { path: "src/a.txt", old_text: "é(1)\ntwo", new_text: "à\nb" });
    expect(readFileSync(repo.path("src/a.txt"))).toEqual(encodeText({ text: "à\r\nb\r\nthree\r\n", encoding }));
  });

  it("stay in the worktree, out of .git and the set-up's files, and in scope", async () => {
    const { call, repo } = workplace({ ".env": "secret" });
    const outside = join(repo.outside, "private.txt");
    writeFileSync(outside, "secret");
    symlinkSync(repo.outside, repo.path("src/out"));
    symlinkSync("../test/expected.txt", repo.path("src/expected"));
    symlinkSync(join(repo.outside, "absent"), repo.path("src/dangling"));
    for (const path of ["../private.txt", outside, "src/out/private.txt", ".git/config", ".env", "src/\0"]) {
      expect(await call("read_file", { path }), path).toMatch(/^Error: /);
    }
    for (const path of ["src/out/absent", "src/dangling", "src/expected", "README.md", "src/.git/config"]) {
      expect(await call("write_file", { path, content: "x" }), path).toMatch(/^Error: /);
    }
    expect(await call("search", { text: "secret" })).toBe("(Nothing.)");
    expect([existsSync(join(repo.outside, "absent")), repo.read("test/expected.txt")]).toEqual([false, "42\n"]);
  });

  it("say what was wrong with a call", async () => {
    const { call } = workplace({ "src/image": "\x01\x02\0\0\0" });
    expect(await call("edit_file", { path: "src/a.txt", old_text: "l", new_text: "" })).toContain("occurs 2 times");
    expect(await call("edit_file", { file: "src/a.txt" })).toContain("old_text");
    expect(await call("read_file", { path: "src/none" })).toContain("no such file");
    expect(await call("read_file", { path: "src/image" })).toContain("not a text file");
    expect(await call("run_shell", {})).toContain("the tools are");
  });

  it("give a long file in pages that leave nothing out", async () => {
    const lines = Array.from({ length: 3000 }, (_, index) => `line ${index + 1}`);
    const { call } = workplace({ "src/a.txt": lines.join("\n") });
    const first = (await call("read_file", { path: "src/a.txt" })).split("\n");
    const start_line = Number(/start_line (\d+)/.exec(first.pop())[1]);
    expect([...first, ...(await call("read_file", { path: "src/a.txt", start_line })).split("\n")]).toEqual(lines);
  });
});

describe("the openai agent", () => {
  it("edits through the tools, with its key and options, and sums its usage", async () => {
    const run = await runLoop(editThenAnswer, { env: { KEY: "dummy\n" }, options: { temperature: 0.5 } });
    expect(run).toMatchObject({ summary: "Shorten a", fault: null, usage: { inputTokens: 2000, usd: null } });
    expect(run.repo.read("src/a.txt")).toBe("a $& fast line\n");
    expect(run.requests[0]).toMatchObject({
      url: "/v1/chat/completions",
      headers: { authorization: "Bearer dummy" },
      body: { model: "m", temperature: 0.5 },
    });
  });

  it("cannot edit while it plans, and needs no key", async () => {
    const { repo, requests } = await runLoop(editThenAnswer, { kind: "plan" });
    expect(repo.read("src/a.txt")).toBe(SHRINKING.files["src/a.txt"]);
    expect(requests[0].headers.authorization).toBeUndefined();
  });

  it("accepts a local server's looser calls, and gives a reasoning model its own fields back", async () => {
    const call = { function: { name: EDIT.name, arguments: EDIT.input }, extra_content: { signature: "s" } };
    const message = { role: "assistant", reasoning_content: "Hm", tool_calls: [call] };
    const usage = { prompt_tokens: 1, completion_tokens: 1, cost: 0.5 };
    const run = await runLoop(({ turn }) => (turn ? { text: "Done" } : { json: { choices: [{ message }], usage } }));
    const [, echoed, result] = run.requests[1].body.messages;
    expect(echoed).toMatchObject({
      reasoning_content: "Hm",
      tool_calls: [{ id: result.tool_call_id, extra_content: {} }],
    });
    expect([result.content, run.usage.usd]).toEqual(["Edited src/a.txt.", 0.5]);
  });

  it("is bounded in turns and in what it sends", async () => {
    const { fault, requests } = await runLoop(() => ({ call: { name: "read_file", input: { path: "src/long.txt" } } }));
    expect(fault.detail).toContain("not done after 40 turns");
    expect(requests).toHaveLength(40);
    expect(requests.at(-1).text.length).toBeLessThan(130_000);
  });

  it.each([
    [{ status: 401 }, { kind: "fatal", remedy: expect.stringContaining("KEY") }],
    [{ status: 404 }, { kind: "fatal", remedy: expect.stringContaining('"model"') }],
    [{ status: 429, message: "insufficient_quota" }, { kind: "fatal" }],
    [
      { status: 429, headers: { "retry-after": "7200" } },
      { kind: "rate-limit", retryAfterMs: 7_200_000 },
    ],
    [{ status: 400 }, { kind: "failed" }],
    [{ status: 307, headers: { location: "/v2/chat/completions" } }, { kind: "failed" }],
    [{ json: { hello: 1 } }, { kind: "failed" }],
  ])("makes of %j the fault %j, and keeps what it had used", async (step, fault) => {
    const run = await runLoop(({ turn }) => (turn === 0 ? { call: EDIT } : step));
    expect(run).toMatchObject({ fault, usage: { inputTokens: 1000 } });
    expect(run.requests).toHaveLength(2);
  });

  it.each([
    { status: 502 },
    { raw: "\n  \n" },
    { status: 429, headers: { "retry-after": "0" } },
    { json: { error: { code: 502, message: "Provider returned error" } } },
    { json: { choices: [{ message: { content: "Do" }, finish_reason: "error", error: { message: "Gone" } }] } },
  ])("does not lose its conversation to %j", async (step) => {
    const steps = [{ call: EDIT }, step, { text: "Done" }];
    const run = await runLoop(() => steps.shift());
    expect(run).toMatchObject({ summary: "Done", fault: null, usage: { inputTokens: 2000 } });
    expect(run.requests[2].body).toEqual(run.requests[1].body);
  });

  it("waits for a name that does not resolve at first", async () => {
    const { url } = await scriptedModel(() => ({ text: "Found" }));
    const errors = [Object.assign(new Error("No answer"), { code: "EAI_AGAIN" })];
    const real = dns.lookup;
    const lookup = vi.spyOn(dns, "lookup").mockImplementation((name, ...rest) => {
      if (name === "model.invalid" && errors.length > 0) return process.nextTick(rest.at(-1), errors.pop());
      return real("127.0.0.1", ...rest);
    });
    onTestFinished(() => lookup.mockRestore());
    const run = await runLoop(() => ({}), { baseUrl: url.replace("127.0.0.1", "model.invalid") });
    expect(run).toMatchObject({ summary: "Found", fault: null });
    expect(errors).toEqual([]);
  });

  it("does not act on an answer that was cut off, and names the limit if that goes on", async () => {
    const call = { id: "1", function: { name: "write_file", arguments: { path: "src/a.txt", content: "hal" } } };
    const cutOff = { json: { choices: [{ message: { tool_calls: [call] }, finish_reason: "length" }] } };
    const steps = [cutOff, { text: "Done" }];
    const { repo, summary, requests } = await runLoop(() => steps.shift());
    expect([summary, repo.read("src/a.txt")]).toEqual(["Done", SHRINKING.files["src/a.txt"]]);
    expect(requests[1].text).toContain("was cut off");
    expect((await runLoop(() => cutOff)).fault.detail).toContain('"max_tokens"');
  });

  it.each([
    [{ completion_tokens: 100, total_tokens: 9110 }, 9100],
    [{ completion_tokens: 100, completion_tokens_details: { reasoning_tokens: 9000 } }, 9100],
    [{ completion_tokens: 9100, total_tokens: 9110, completion_tokens_details: { reasoning_tokens: 9000 } }, 9100],
  ])("counts the thinking in %j once", async (usage, outputTokens) => {
    const json = { choices: [{ message: { content: "Done" } }], usage: { prompt_tokens: 10, ...usage } };
    expect((await runLoop(() => ({ json }))).usage).toMatchObject({ outputTokens });
  });

  it("goes through the proxy, except to this machine", async () => {
    const proxy = await scriptedModel(() => ({ text: "Through the proxy" }));
    const [env, direct] = [{ HTTP_PROXY: proxy.url.replace("http://", "") }, () => ({ text: "Direct" })];
    expect((await runLoop(direct, { env, baseUrl: "http://model.invalid/v1" })).summary).toBe("Through the proxy");
    expect(proxy.requests[0].url).toBe("http://model.invalid/v1/chat/completions");
    expect((await runLoop(direct, { env })).summary).toBe("Direct");
  });

  it("times out on a hang, and rejects when its job is given up", async () => {
    expect((await runLoop(() => ({ hang: true }), { timeoutSeconds: 0.2 })).fault.detail).toContain("timed out");
    const job = new AbortController();
    const giveUp = () => job.abort(new Error("Given up")) ?? { hang: true };
    await expect(runLoop(giveUp, { signal: job.signal })).rejects.toThrow("Given up");
  });
});
