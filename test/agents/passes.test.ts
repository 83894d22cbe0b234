import { describe, expect, it } from "vitest";
import { isRunning, notes } from "../fleet/harness";
import { startShellAgent } from "./project";

const CHECKED = { command: "sh bench.sh", check: "echo litter > src/litter; ! grep BROKEN src/a.txt" };

describe("a command agent", () => {
  it("gets the prompt, its variables and its arguments, and gives a summary and its usage", async () => {
    const price = { inputUsdPerMillionTokens: 2, outputUsdPerMillionTokens: 10 };
    const { attempt, repo } = await startShellAgent({ agent: { args: ["it's $HOME; ok"], model: "m", price } });
    const report = await attempt(`
      cat > "$HOME/prompt"
      echo "$LORELEY_JOB $LORELEY_SEED $LORELEY_PASS $LORELEY_MODEL $1" > "$HOME/given"
      echo short > src/a.txt
      echo 'USAGE {"inputTokens": 1000, "outputTokens": 100}' >&2
      printf '## Shorten a\\n\\nIt was wordy.\\n'`);
    expect(notes(repo, "given")).toEqual(["0 7 edit m it's $HOME; ok"]);
    expect(`${notes(repo, "prompt").join("\n")}\n`).toBe(report.prompt);
    expect(report.prompt).toContain("Say the same in fewer bytes.");
    expect(report).toMatchObject({
      candidate: { subject: "Shorten a" },
      summary: "## Shorten a\n\nIt was wordy.",
      usage: { inputTokens: 1000, outputTokens: 100, usd: 0.003 },
      measurement: { metrics: { bytes: 19 } },
    });
  });

  it("plans first when asked to, and what it edits while planning is undone", async () => {
    const { attempt, changes } = await startShellAgent({ config: { plan: true } });
    const report = await attempt(`
      echo 'USAGE {"usd": 0.25}' >&2
      if [ $LORELEY_PASS = plan ]; then echo x > src/b.txt; echo x > src/new.txt; echo "Drop the adjectives"; exit; fi
      grep -q "Drop the adjectives"; echo short > src/a.txt; echo Shorten`);
    expect(changes(report)).toBe("M\tsrc/a.txt");
    expect(report).toMatchObject({ summary: "Shorten", usage: { usd: 0.5 } });
    expect(report.prompt).toMatch(/# The plan pass.*Do not edit.*# The edit pass/s);
  });

  it("gets a failed check back once, with its output", async () => {
    const { attempt, changes, repo, root } = await startShellAgent({ config: { evaluator: CHECKED } });
    const withRepair = (repair) =>
      attempt(`
        echo $LORELEY_JOB $LORELEY_PASS >> "$HOME/passes"
        if [ $LORELEY_PASS = edit ]; then echo BROKEN $LORELEY_JOB > src/a.txt; : > src/b.txt; echo Shorten; exit; fi
        ${repair}`);

    const mended = await withRepair("grep -q '^BROKEN 0'; echo fine > src/a.txt; echo It had a typo");
    expect(mended).toMatchObject({ failure: null, summary: "Shorten\n\nRepair: It had a typo" });
    expect(changes(mended)).toBe("M\tsrc/a.txt\nM\tsrc/b.txt");
    expect(repo.git("log", "-1", "--format=%P %s", mended.candidate.commit)).toBe(`${root} Shorten`);

    for (const useless of ["echo BROKEN still > src/a.txt", "true", "exit 1", "git checkout -q HEAD~ -- src"]) {
      expect((await withRepair(useless)).failure.reason, useless).toBe("check-failed");
    }
    expect((await withRepair("echo fine > src/a.txt; : > bench.sh")).failure.reason).toBe("out-of-scope");
    expect(notes(repo, "passes")).toEqual([0, 1, 2, 3, 4, 5].flatMap((job) => [`${job} edit`, `${job} repair`]));
  });

  it("tells the faults of the set-up from those of a job", async () => {
    const { attempt, evaluations } = await startShellAgent();
    const failed = { setback: null, failure: { reason: "agent-failed" } };
    const cases = [
      ["echo short > src/a.txt; exit 3", failed],
      ["printf 'expected status 401\\n1\\n2\\ntests failed\\n' >&2; exit 1", failed],
      ["echo Sped up the rate limiter; exit 1", failed],
      ["no-such-agent", { setback: { kind: "fatal", remedy: expect.stringContaining("Install") } }],
      ["exit 77", { setback: { kind: "fatal" } }],
      ["echo 'Error: 401 Unauthorized' >&2; exit 1", { setback: { kind: "fatal" } }],
      ["exit 75", { setback: { kind: "rate-limit" } }],
      ["echo '429 Too Many Requests' >&2; exit 1", { setback: { kind: "rate-limit" } }],
    ];
    for (const [script, expected] of cases) expect(await attempt(script), script).toMatchObject(expected);
    expect(evaluations()).toBe(0);
  });

  it("is stopped with all that it started when it hangs", async () => {
    const { attempt, repo } = await startShellAgent({ agent: { timeoutSeconds: 1.5 } });
    const { failure } = await attempt('sleep 600 & echo $! > "$HOME/child"; wait');
    expect(failure).toEqual({ reason: "agent-failed", detail: expect.stringContaining("timed out after 1.5 s") });
    expect(notes(repo, "child").map(Number).filter(isRunning)).toEqual([]);
  });

  it("has its keys, which reach neither the evaluator, nor a report, nor a commit", async () => {
    const env = { MY_KEY: "my-secret-key", ANTHROPIC_API_KEY: "well-known-secret" };
    const evaluator = { command: 'echo "[$MY_KEY$ANTHROPIC_API_KEY]" > "$HOME/seen"; sh bench.sh' };
    const { attempt, repo } = await startShellAgent({ agent: { apiKeyEnv: "MY_KEY" }, config: { evaluator }, env });
    const report = await attempt("echo short > src/a.txt; echo Use $MY_KEY; echo $ANTHROPIC_API_KEY >&2");
    expect(report.candidate.subject).toBe("Use [MY_KEY]");
    expect(notes(repo, "seen")).toEqual(["[]"]);
    const refused = await attempt('echo "Invalid API key $MY_KEY" >&2; exit 1');
    expect(JSON.stringify([report, refused])).not.toContain("secret");
    expect((await attempt("echo $MY_KEY > src/a.txt")).failure.detail).toContain("wrote the value of MY_KEY");
  });
});
