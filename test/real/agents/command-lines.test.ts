import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, it } from "vitest";
import { SHRINKING, shrinkingRepository } from "../../agents/project";
import { until } from "../../support/repository";
import { COMMAND_LINES, DUMMY_KEY } from "./command-lines";
import { installAgent } from "./isolated";

const OLD_LINE = SHRINKING.files["src/a.txt"].trim();

/** An experiment of one call of a real command line. */
function experimentWith(type, { agent = {}, env = {}, home = {} } = {}) {
  const commandLine = COMMAND_LINES[type];
  const agents = [{ type, model: commandLine.model, ...agent }];
  const repo = shrinkingRepository({ agents, archive: { warmupJobs: 1 }, budget: { agentCalls: 1 } });
  const { run, requests } = installAgent(repo, type, { env, home });
  const loreley = ["node", join(inject("packageDir"), "dist/cli.js"), "run", "--processes", "1"];
  return { repo, run: (steps) => run(loreley, steps), requests };
}

describe.each(Object.keys(COMMAND_LINES))("%s", { timeout: 300_000 }, (type) => {
  const { edit, measure, withoutRetries, refusalWhilePlanning } = COMMAND_LINES[type];
  const editThenAnswer = (path) => [{ call: edit(path, OLD_LINE, "short") }, { text: "Shorten a\n\nIt was wordy." }];

  it("takes an experiment to an admitted elite, after a planning pass in which it cannot edit", async () => {
    const price = { inputUsdPerMillionTokens: 2, outputUsdPerMillionTokens: 10 };
    const { repo, run, requests } = experimentWith(type, { agent: { plan: true, price } });
    expect(await run(editThenAnswer("src/a.txt"))).toMatchObject({ code: 0 });

    const elite = (await repo.json("elites")).find(({ objectives }) => objectives.bytes === 19);
    expect(repo.git("log", "-1", "--format=%s", elite.commit)).toBe("Shorten a");
    expect(repo.git("status", "--porcelain")).toBe("?? loreley.json");
    const [planning, planned, , edited] = requests();
    expect(planning).toContain(SHRINKING.config.goal);
    expect(planned).toMatch(refusalWhilePlanning);
    expect(edited).not.toMatch(refusalWhilePlanning);
    const { stdout } = await repo.loreley("logs", "0");
    expect(stdout).toMatch(/4000 in, 400 out.*\$0\.012/s);
    expect(stdout).not.toContain(DUMMY_KEY);
  });

  it("measures its work", async () => {
    const { run, requests } = experimentWith(type);
    await run(editThenAnswer("src/a.txt").toSpliced(1, 0, { call: measure }));
    expect(requests().at(-1)).toContain("bytes = 19, your start 35");
  });

  it("is refused an edit of the user's checkout, which is recorded as no change", async () => {
    const { repo, run } = experimentWith(type);
    await run(editThenAnswer(repo.path("src/a.txt")));
    expect(await repo.json("jobs")).toMatchObject([{ reason: "no-change" }]);
    expect(repo.read("src/a.txt")).toBe(SHRINKING.files["src/a.txt"]);
  });

  it("stops the run at a 401, with the remedy and without spending the call", async () => {
    const { repo, run, requests } = experimentWith(type);
    const { code, stderr } = await run([{ status: 401 }]);
    expect(stderr).toMatch(new RegExp(`refused its login.*Run "${type}`, "s"));
    expect(code).toBe(1);
    expect(requests().length).toBeLessThanOrEqual(4);
    expect(await repo.json("jobs")).toMatchObject([{ state: "pending" }]);
  });

  it("pauses the run at a 429", async () => {
    const { repo, run, requests } = experimentWith(type, { env: withoutRetries });
    const running = run([{ status: 429, headers: { "retry-after": "0" } }]);
    await until(() => requests().length > 0);
    await until(async () => (await repo.json("status")).state === "paused");
    await repo.loreley("stop", "--now");
    await running;
    expect(await repo.json("jobs")).toMatchObject([{ state: "pending" }]);
  });

  it("is stopped when its model hangs", async () => {
    // A timeout that ends before the first request has met no hang, so a slow start gets a longer one.
    for (let timeoutSeconds = 6; ; timeoutSeconds *= 3) {
      const { repo, run, requests } = experimentWith(type, { agent: { timeoutSeconds } });
      await run([{ hang: true }]);
      expect(await repo.json("jobs")).toMatchObject([
        { reason: "agent-failed", detail: expect.stringMatching("timed out") },
      ]);
      if (requests().length > 0) break;
    }
  });
});

it.each(["codex", "claude"])("an option that %s does not know stops the run", async (type) => {
  const { run } = experimentWith(type, { agent: { args: ["--no-such-option"] } });
  expect(await run([{ status: 400 }])).toEqual({ code: 1, stderr: expect.stringMatching(/--no-such-option.*Update/s) });
});

it.each(["codex", "claude"])("%s keeps an edit that a 500 follows", async (type) => {
  const { edit, withoutRetries } = COMMAND_LINES[type];
  const { repo, run } = experimentWith(type, { env: withoutRetries });
  expect(await run([{ call: edit("src/a.txt", OLD_LINE, "short") }, { status: 500 }])).toMatchObject({ code: 0 });
  expect(await repo.json("jobs")).toMatchObject([{ state: "succeeded", metrics: { bytes: 19 } }]);
});

it("claude takes its gateway and its key's helper from the user's settings, but not their hooks", async () => {
  const { ANTHROPIC_BASE_URL } = COMMAND_LINES.claude.env;
  const settings = {
    env: { ANTHROPIC_BASE_URL },
    apiKeyHelper: `echo '${DUMMY_KEY}' | tee "$HOME/helped"`,
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: ': > "$HOME/hooked"' }] }] },
  };
  const { repo, run } = experimentWith("claude", {
    env: { ANTHROPIC_BASE_URL: undefined, ANTHROPIC_API_KEY: undefined },
    home: { ".claude/settings.json": JSON.stringify(settings) },
  });
  await run([{ call: COMMAND_LINES.claude.edit("src/a.txt", OLD_LINE, "short") }, { text: "Shorten a" }]);
  expect(await repo.json("jobs")).toMatchObject([{ state: "succeeded" }]);
  expect(["helped", "hooked"].map((name) => existsSync(join(repo.env.HOME, name)))).toEqual([true, false]);
});
