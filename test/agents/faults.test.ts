import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { assertCodexCanWrite } from "../../src/agents/command-lines/codex";
import { classifyFault } from "../../src/agents/fault";
import { msUntilReset } from "../../src/agents/reset-time";
import { notes } from "../fleet/harness";
import { scratchFolder } from "../support/repository";
import { scriptedModel, startShellAgent } from "./project";

const classify = (message) => classifyFault("It", { message }, "Log in.");

describe("a provider's words", () => {
  it.each([
    "Selected model is at capacity. Please try a different model.",
    "We’re currently experiencing high demand, which may cause temporary errors.",
    "stream disconnected before completion: stream closed before response.completed",
    'API Error: 500 {"type":"error","error":{"type":"api_error"}}',
    "API Error: Unable to connect to API (ENOTFOUND)",
    "You’ve hit your usage limit. Try again at 3:45 PM.",
    "You exceeded your current quota. Please retry in 20.5s.",
    "You've hit your limit · resets Jan 3, 2pm (Asia/Seoul)",
  ])("pass with time: %s", (message) => expect(classify(message).kind).toBe("rate-limit"));

  it.each([
    ["Quota exceeded. Check your plan and billing details.", "Add credit"],
    ["Your workspace is out of credits.", "Add credit"],
    ["You’ve hit your usage limit. Try again later.", "Add credit"],
    ["You have exhausted your daily quota on this model.", "Add credit"],
    ["Your access token could not be refreshed because your refresh token was already used.", "Log in."],
  ])("stop the run: %s", (message, remedy) => expect(classify(message).remedy).toContain(remedy));

  it.each([
    "HTTP 500 the request exceeds the available context size",
    "stream disconnected before completion: Incomplete response returned, reason: content_filter",
  ])("fail the job alone: %s", (message) => expect(classify(message).kind).toBe("failed"));

  const now = new Date(2027, 0, 2, 15, 0).getTime();
  it.each([
    ["Please try again in 1m3.5s.", now, 63.5],
    ["try again in 250ms", now, 0.25],
    ["Your quota will reset after 2 hours 5 minutes.", now, 7500],
    ["Try again at 3:45 PM.", now, 46 * 60],
    ["Try again at 2:59 PM.", now, 0],
    ["or try again at Jan 3rd, 2027 3:00 AM.", now, 12 * 3600 + 60],
    ["resets 2am (Asia/Shanghai)", Date.UTC(2027, 0, 2, 15), 3 * 3600 + 60],
    ["You will regain access on 2027-01-03 at 00:00 UTC.", Date.UTC(2027, 0, 2, 15), 9 * 3600 + 60],
  ])("name the reset: %s", (message, nowMs, seconds) => expect(msUntilReset(message, nowMs)).toBe(seconds * 1000));
});

describe("what a job has paid for", () => {
  it("is kept through a limit between its passes", async () => {
    const { attempt, repo } = await startShellAgent({ config: { plan: true } });
    const report = await attempt(`
      echo $LORELEY_PASS >> "$HOME/passes"
      if [ $LORELEY_PASS = plan ]; then echo Shorten it; exit; fi
      if [ ! -f "$HOME/limited" ]; then : > "$HOME/limited"; exit 75; fi
      echo short > src/a.txt`);
    expect(report).toMatchObject({ setback: null, failure: null });
    expect(notes(repo, "passes")).toEqual(["plan", "edit", "edit"]);
  });

  it("is evaluated when the credit runs out or the answer is cut off after the edit", async () => {
    const call = { name: "write_file", input: { path: "src/a.txt", content: "short\n" } };
    const steps = [{ call }];
    const { url } = await scriptedModel(() => steps.shift() ?? { status: 402 });
    const { attempt } = await startShellAgent({ config: { agents: [{ type: "openai", baseUrl: url, model: "m" }] } });
    expect(await attempt("")).toMatchObject({ setback: null, measurement: { metrics: { bytes: 19 } } });
    expect(await attempt("")).toMatchObject({ setback: { remedy: expect.stringContaining("Add credit") } });
    const cutOff = { json: { choices: [{ message: { content: "" }, finish_reason: "length" }] } };
    steps.push({ call: { ...call, input: { ...call.input, content: "s\n" } } }, cutOff, cutOff, cutOff);
    expect(await attempt("")).toMatchObject({ failure: null, measurement: { metrics: { bytes: 15 } } });
  });
});

it("Codex is refused on native Windows until its sandbox is set up", () => {
  const env = { CODEX_HOME: scratchFolder() };
  expect(() => assertCodexCanWrite({ args: [] }, env, "win32")).toThrow(/can change no file.*\[windows\]/s);
  expect(() => assertCodexCanWrite({ args: [] }, env, "linux")).not.toThrow();
  expect(() => assertCodexCanWrite({ args: ["-c", 'windows.sandbox="elevated"'] }, env, "win32")).not.toThrow();
  writeFileSync(join(env.CODEX_HOME, "config.toml"), 'model = "m"\r\n[windows]\r\nsandbox = "elevated"\r\n');
  expect(() => assertCodexCanWrite({ args: [] }, env, "win32")).not.toThrow();
});
