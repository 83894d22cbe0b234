import { expect, test } from "vitest";
import { Transcript } from "../../src/evaluation/transcript";
import { withEvaluatorLock } from "../../src/host/evaluator-lock";
import { notes } from "../fleet/harness";
import { makeRepository, until } from "../support/repository";
import { openCheckout } from "./open";

async function ready(evaluator, options) {
  const repo = makeRepository({ "app/file": "" });
  const opened = await openCheckout(repo, evaluator, options);
  await opened.checkout.moveTo(opened.head);
  return { repo, ...opened };
}

test("commands run in the config's folder with the documented variables", async () => {
  const command =
    'printf "%s\\n" "$PWD" $LORELEY_JOB $LORELEY_COMMIT $LORELEY_WORKER "$LORELEY_WORKSPACE" > "$HOME/seen"';
  const { repo, checkout, head } = await ready({ command }, { prefix: "app/" });
  await checkout.measure();
  expect(notes(repo, "seen")).toEqual([`${checkout.top}/app`, "-1", head, "0", repo.path("app")]);
  await checkout.measure({ ordinal: 5 });
  expect(notes(repo, "seen")[1]).toBe("5");
});

test("the result file wins over the output, and is never an earlier run's", async () => {
  const { checkout } = await ready({ command: 'echo METRIC a=1; echo \'{"a": 2}\' > "$LORELEY_RESULT"' });
  expect((await checkout.measure()).measurement.metrics.a).toBe(2);
  expect((await checkout.measure({}, { command: "echo METRIC a=3" })).measurement.metrics.a).toBe(3);
  expect((await checkout.measure({}, { command: 'mkfifo "$LORELEY_RESULT"' })).failure.detail).toMatch(/plain file/);
});

test("repeats give medians, and no value for a metric that a run lacks or spoils", async () => {
  const command = `echo >> "$HOME/n"; case $(( $(wc -l < "$HOME/n") )) in
    1) echo METRIC a=900 b=NaN;; 2) echo METRIC a=5 b=1 c=1;; 3) echo METRIC a=1 b=1 c=1;; esac`;
  const { measurement } = await (await ready({ command, repeats: 3 })).checkout.measure();
  expect(measurement.metrics).toEqual({ a: 5, wall_ms: expect.any(Number) });
  expect(measurement.nonFinite).toEqual(["b"]);
});

test("keys are withheld unless passed, and a passed one is masked in all that is kept", async () => {
  const env = {
    OPENAI_API_KEY: "made-up-passed",
    ANTHROPIC_API_KEY: "made-up-withheld",
    LORELEY_QUEUE: "made-up-queue",
  };
  const check = 'echo "<$OPENAI_API_KEY|$ANTHROPIC_API_KEY|$LORELEY_QUEUE>"; false';
  const command = 'echo "{\\"a\\": 1, \\"summary\\": \\"$OPENAI_API_KEY\\"}"';
  const { checkout } = await ready({ check, command, passEnv: ["OPENAI_API_KEY"] }, { env });
  const log = [];
  expect((await checkout.check({ log: (entry) => log.push(entry) })).detail).toContain("<[OPENAI_API_KEY]||>");
  expect(log.join()).toContain("<[OPENAI_API_KEY]||>");
  expect((await checkout.measure()).measurement.summary).toBe("[OPENAI_API_KEY]");
});

test.each([
  ["an exclusive measurement", "measure", "shared"],
  ["a check", "check", "exclusive"],
])("%s waits for the host's lock", async (_, method, mode) => {
  const command = 'echo >> "$HOME/runs"';
  const { repo, checkout } = await ready({ check: command, command, exclusive: true });
  const stages = [];
  const [running] = await withEvaluatorLock({ mode }, async () => {
    const started = checkout[method]({ onStage: (stage) => stages.push(stage) });
    await until(() => stages.length > 0);
    expect(stages).toEqual(["waiting"]);
    return [started];
  });
  await running;
  expect(notes(repo, "runs")).toHaveLength(1);
});

test.each([
  ["prints 1 GB", "head -c 1000000000 /dev/zero; exit 1", 600, "evaluator-failed"],
  ["prints for ever", "yes", 0.5, "timeout"],
  ["never exits", "sleep 600", 0.2, "timeout"],
  ["ignores SIGTERM", "trap '' TERM; sleep 600", 0.2, "timeout"],
  ["stops itself", "kill -STOP $$", 0.2, "timeout"],
  ["leaves a process holding the pipe", "sleep 600 & exit 1", 600, "evaluator-failed"],
  ["reads standard input", "read answer", 600, "evaluator-failed"],
  ["kills its process group", "kill -9 0", 600, "evaluator-failed"],
  ["deletes its worktree", 'echo METRIC a=1; rm -rf "$PWD"', 600, "evaluator-failed"],
  ["deletes the folder around its worktree", 'rm -rf "$(dirname "$PWD")"', 600, "evaluator-failed"],
])("an evaluator that %s fails once, in bounded memory", async (_, command, timeoutSeconds, reason) => {
  const { checkout, head, files } = await ready({ command, timeoutSeconds });
  const peakBefore = process.resourceUsage().maxRSS;
  const { failure } = await checkout.measure();
  expect(failure.reason).toBe(reason);
  expect(failure.detail.length).toBeLessThan(4000);
  expect(process.resourceUsage().maxRSS - peakBefore).toBeLessThan(300 * 1024);
  expect(await checkout.moveTo(head)).toBeNull();
  expect(files()).toEqual(["app/file"]);
});

test("a log keeps its start and its end within its bound", () => {
  const transcript = new Transcript((text) => text);
  for (let index = 0; index < 100; index++) transcript.add(`<${index}${"x".repeat(index * 300)}${index}>`);
  expect(transcript.text()).toMatch(/^<00>\n.*characters left out.*x99>\n$/s);
  expect(transcript.text().length).toBeLessThan(65_536);
});
