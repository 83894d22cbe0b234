import { readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { notes } from "../fleet/harness";
import { until } from "../support/repository";
import { SHRINKING, scriptedModel, shrinkingRepository } from "./project";

const shell = (script, rest = {}) => ({
  type: "command",
  command: `echo $LORELEY_JOB >> "$HOME/calls"; ${script}`,
  ...rest,
});
const openai = ({ url }, rest = {}) => ({ type: "openai", baseUrl: `${url}/v1`, model: "m", ...rest });
const edit = (path) => ({ call: { name: "write_file", input: { path, content: "short\n" } } });
const run = (repo, env = {}) => repo.start(["run", "--processes", "1"], { env }).exited;

describe("an experiment with the openai agent", () => {
  it("reaches an elite, and shows the prompt, summary, tokens and cost, but never the key", async () => {
    const model = await scriptedModel(({ turn }) =>
      turn ? { text: "Shorten a\n\nIt was wordy." } : edit("src/a.txt"),
    );
    const price = { inputUsdPerMillionTokens: 100, outputUsdPerMillionTokens: 500 };
    const config = { agents: [openai(model, { price })], archive: { warmupJobs: 1 }, budget: { agentCalls: 1 } };
    const repo = shrinkingRepository(config);
    expect(await run(repo, { OPENAI_API_KEY: "dummy-secret" })).toMatchObject({ code: 0 });

    const elite = (await repo.json("elites")).find(({ objectives }) => objectives.bytes === 19);
    expect(repo.git("log", "-1", "--format=%s", elite.commit)).toBe("Shorten a");
    const { stdout } = await repo.loreley("logs", "0");
    for (const part of ["Say the same in fewer bytes.", "It was wordy.", /2,?000/, "$0.30"])
      expect(stdout).toMatch(part);
    expect(model.requests[0].headers.authorization).toBe("Bearer dummy-secret");
    const stored = readdirSync(repo.path(".loreley"), { recursive: true }).map((name) => repo.path(`.loreley/${name}`));
    expect(stored.filter((path) => statSync(path).isFile() && readFileSync(path).includes("dummy-secret"))).toEqual([]);
  });

  it("stops at a refused login and waits at a rate limit, and neither costs a call", async () => {
    let answer = () => ({ status: 401 });
    const model = await scriptedModel((request) => answer(request));
    const repo = shrinkingRepository({ agents: [openai(model)], budget: { agentCalls: 1 } });
    expect(await run(repo)).toMatchObject({ code: 1, stderr: expect.stringContaining("valid key in OPENAI_API_KEY") });
    expect(model.requests).toHaveLength(1);

    answer = () => ({ status: 429, headers: { "retry-after": "600" } });
    const limited = run(repo);
    await until(async () => model.requests.length > 1 && (await repo.json("status")).state === "paused");
    await repo.loreley("stop");
    expect(await limited).toMatchObject({ code: 0 });
    expect(model.requests).toHaveLength(2);

    answer = ({ turn }) => (turn ? { text: "Shorten a" } : edit("src/a.txt"));
    expect(await run(repo)).toMatchObject({ code: 0 });
    expect(await repo.json("jobs")).toMatchObject([{ state: "succeeded" }]);
  });

  it("records a refused edit as no change, and a hang as the agent's failure", async () => {
    const steps = [edit("test/expected.txt"), { text: "I could not" }];
    const model = await scriptedModel(() => steps.shift() ?? { hang: true });
    const repo = shrinkingRepository({ agents: [openai(model)], budget: { agentCalls: 1 } });
    await run(repo);
    repo.configure({
      ...SHRINKING.config,
      agents: [openai(model, { timeoutSeconds: 0.5 })],
      budget: { agentCalls: 2 },
    });
    await run(repo);
    expect((await repo.json("jobs")).map(({ reason }) => reason)).toEqual(["no-change", "agent-failed"]);
  });
});

describe("money and faults", () => {
  it("pays once for a change that an earlier job made too and then repaired", async () => {
    const script = 'if [ $LORELEY_PASS = edit ]; then echo broken; else echo "mended $LORELEY_JOB"; fi > src/a.txt';
    const evaluator = { check: "! grep -q broken src/a.txt", command: "sh bench.sh" };
    const repo = shrinkingRepository({ agents: [shell(script)], evaluator, budget: { jobs: 2 } });
    await run(repo);
    expect(await repo.json("jobs")).toMatchObject([{ state: "succeeded" }, { state: "succeeded" }]);
    expect(notes(repo, "calls")).toEqual(["0", "0", "1", "1"]);
  });

  it("the budgets of calls and dollars hold across resumes", async () => {
    const agents = [shell(`echo 'USAGE {"usd": 1}' >&2`)];
    const repo = shrinkingRepository({});
    const callsWith = async (budget) => {
      repo.configure({ ...SHRINKING.config, agents, budget });
      expect(await run(repo)).toMatchObject({ code: 0 });
      return notes(repo, "calls").length;
    };
    expect(await callsWith({ agentCalls: 2 })).toBe(2);
    expect(await callsWith({ agentCalls: 3 })).toBe(3);
    expect(await callsWith({ usd: 4.5 })).toBe(5);
    expect(await callsWith({ usd: 4.5 })).toBe(5);
    expect(await callsWith({ minutes: 0.0001 })).toBe(5);
  });

  it("eight failures of the agent in a row stop the run", async () => {
    const repo = shrinkingRepository({ agents: [shell("echo Out of ideas >&2; exit 1")] });
    expect(await run(repo)).toMatchObject({ code: 1, stderr: expect.stringMatching(/8 jobs in a row.*Out of ideas/) });
    expect(notes(repo, "calls")).toHaveLength(8);
  });

  it("failed candidates do not, and an unknown cost is said plainly", async () => {
    const repo = shrinkingRepository({ agents: [shell("echo x > README.md")], budget: { agentCalls: 10 } });
    const { code, stdout, stderr } = await run(repo);
    expect([code, notes(repo, "calls").length]).toEqual([0, 10]);
    expect(stdout + stderr).toContain("reports no cost");
  });

  it("a budget in dollars is refused for an agent that reports no cost: at once, or after its first call", async () => {
    const repo = shrinkingRepository({ agents: [{ type: "codex" }], budget: { usd: 1 } });
    const refusal = expect.stringContaining('"budget.usd" cannot limit it');
    expect([await run(repo), notes(repo, "evaluated")]).toMatchObject([{ code: 2, stderr: refusal }, []]);
    repo.configure({ ...SHRINKING.config, agents: [shell("true")], budget: { usd: 1 } });
    expect(await repo.loreley("run", "--processes", "1")).toMatchObject({ code: 2, stderr: refusal });
    expect(notes(repo, "calls")).toHaveLength(1);
  });

  it("a missing command line stops the run before the baseline", async () => {
    const repo = shrinkingRepository({ agents: [{ type: "codex" }] });
    const { code, stderr } = await run(repo, { PATH: repo.env.PATH.split(":")[0] });
    expect([code, notes(repo, "evaluated")]).toEqual([1, []]);
    expect(stderr).toContain("npm install -g @openai/codex");
  });

  it("a broken embedding endpoint stops the run before an agent is called", async () => {
    const { url } = await scriptedModel(() => ({ status: 404 }));
    const repo = shrinkingRepository({
      agents: [shell("true")],
      behavior: { embedding: { baseUrl: url, model: "m" } },
    });
    expect(await run(repo)).toMatchObject({ code: 1, stderr: expect.stringContaining("behavior.embedding") });
    expect(notes(repo, "calls")).toEqual([]);
  });
});

describe("the search", () => {
  it("tells an agent what was tried and what others found, and tunes genes on its commits", async () => {
    const script = `cat > "$HOME/prompt-$LORELEY_JOB"; echo $LORELEY_JOB > src/job$LORELEY_JOB.md
      if [ $LORELEY_JOB = 0 ]; then : > bench.sh; else : > src/a.txt; fi; echo "Idea $LORELEY_JOB"`;
    const repo = shrinkingRepository(
      {
        agents: [shell(script)],
        genes: { "src/params.txt": { SIZE: { type: "int", min: 1, max: 100000, log: true } } },
        budget: { jobs: 16 },
      },
      { "src/params.txt": "SIZE = 100000\n" },
    );
    expect(await run(repo)).toMatchObject({ code: 0 });
    const jobs = await repo.json("jobs");
    const prompts = notes(repo, "calls").map((job) => notes(repo, `prompt-${job}`).join("\n"));
    expect(prompts.join()).toMatch(/Tried without a sure gain.*- #0 Idea 0: out-of-scope/s);
    expect(prompts.join()).toMatch(/In your code already:\n- #\d+ Idea \d+ \[src\/a.txt, src\/job\d+.md:1\]: bytes -/);
    const tuned = jobs.filter(({ operator, commit }) => !["command", "graft"].includes(operator) && commit);
    expect(tuned.some(({ commit }) => repo.git("show", `${commit}:src/a.txt`) === "")).toBe(true);
  });

  it("puts four families of small edits in a repository of 2,000 files into different cells", async () => {
    const files = Object.fromEntries(
      Array.from({ length: 2000 }, (_, index) => [
        `src/part${index % 20}/file${Math.floor(index / 20)}.js`,
        `export function work${index}(input) {\n  return input + ${index};\n}\n`,
      ]),
    );
    const script = `family=$((LORELEY_JOB % 4)); n=$LORELEY_JOB
      case $family in
        0) line="const cache$n = new Map();" ;;
        1) line="for (let i = 0; i < $n; i += 4) unrolled(i);" ;;
        2) line="if (!input) return early$n;" ;;
        3) line="buffer = Buffer.allocUnsafe($n << 10);" ;;
      esac
      echo "$line" >> src/part$family/file$n.js`;
    // No candidate dominates another or improves on the root, so each stays an elite and none is grafted.
    const repo = shrinkingRepository(
      {
        agents: [shell(script)],
        objectives: [
          { name: "up", direction: "max" },
          { name: "down", direction: "min" },
        ],
        evaluator: { command: 'n=$((LORELEY_JOB + 1)); echo "METRIC up=$n"; echo "METRIC down=$n"', selfCheck: false },
        archive: { warmupJobs: 12 },
        budget: { jobs: 12 },
      },
      files,
    );
    expect(await run(repo)).toMatchObject({ code: 0 });
    const cells = new Map((await repo.json("elites")).map(({ commit, cell }) => [commit, cell]));
    const familiesByCell = new Map();
    for (const { ordinal, commit } of await repo.json("jobs")) {
      expect(cells.has(commit)).toBe(true);
      familiesByCell.set(cells.get(commit), new Set(familiesByCell.get(cells.get(commit))).add(ordinal % 4));
    }
    expect(familiesByCell.size).toBeGreaterThanOrEqual(4);
    expect([...familiesByCell.values()].filter(({ size }) => size > 1)).toEqual([]);
  });
});
