import { expect, test } from "vitest";
import { editsRepository } from "../support/edits";
import { makeRepository } from "../support/repository";

test("once verify has refuted the leader, every command agrees on the next, and says who was passed over", async () => {
  // The holdout reads the second line, which gives the leader away.
  const repo = makeRepository(
    { "score.txt": "10\n10\n" },
    {
      goal: "Raise the score.",
      objectives: [{ name: "score", direction: "max" }],
      evaluator: {
        command: 'echo "METRIC score=$(head -1 score.txt)"',
        holdout: 'echo "METRIC score=$(tail -1 score.txt)"',
      },
      agents: [
        { type: "command", command: "printf '%s\\n' $((LORELEY_JOB ? 12 : 30)) $((LORELEY_JOB ? 12 : 5)) >score.txt" },
      ],
      budget: { agentCalls: 2 },
    },
  );
  const { best: leader } = await repo.json("run");
  const [, { commit: next }] = await repo.json("jobs");
  const verified = await repo.loreley("verify", "best", "--json");
  expect(JSON.parse(verified.stdout)).toMatchObject([{ commit: leader.commit, verdict: "worse" }]);

  const notice = `Passed over, since it was refuted: ${leader.commit.slice(0, 8)} (verified worse).`;
  expect(verified.stderr).toContain(`${notice} The best is now ${next.slice(0, 8)}.`);
  const [status, text] = await Promise.all([repo.json("status"), repo.loreley("status")]);
  expect(status).toMatchObject({ best: { commit: next }, passedOver: [{ commit: leader.commit, verdict: "worse" }] });
  expect(text.stdout).toContain(notice);
  const calls = [["branch", "best", "kept"], ["apply", "best"], ["diff", "best"], ["report"]];
  for (const { stdout, stderr } of await Promise.all(calls.map((call) => repo.loreley(...call, "--json")))) {
    expect([JSON.parse(stdout).commit, stderr]).toEqual([next, expect.stringContaining(notice)]);
  }
  expect([repo.git("rev-parse", "kept"), repo.read("score.txt")]).toEqual([next, "12\n12\n"]);

  expect((await repo.loreley("diff", "shrunk")).stderr).toContain("Nothing has been shrunk yet");
  const { commit: twin } = await repo.json("shrink", leader.commit);
  const [refused, byHash] = await Promise.all([repo.loreley("branch", "shrunk"), repo.loreley("branch", twin, "own")]);
  const refuted = `${twin.slice(0, 8)} was refuted (verified worse).`;
  expect([refused.stderr, byHash.stderr]).toEqual([expect.stringContaining(refuted), `warning: ${refuted}\n`]);
  expect(repo.git("branch", "--points-at", twin).trim()).toBe("own");

  expect((await repo.loreley("shrink", "best")).stderr).toContain(notice);
  const [{ commit: shrunk }] = await repo.json("verify", "shrunk");
  expect((await repo.loreley("status")).stdout).toContain(
    `shrunk      ${shrunk.slice(0, 8)}  score 12 (+20.0%), verified gain, from ${next.slice(0, 8)}`,
  );
});

test("under noise `edits` tells what each edit buys, and every gain has its margin", async () => {
  const repo = editsRepository();
  const status = await repo.json("run", "--processes", "1");
  const [edits, { markdown }, ...texts] = await Promise.all([
    repo.json("edits"),
    repo.json("report"),
    ...["edits", "status", "front", "jobs"].map(async (command) => (await repo.loreley(command)).stdout),
  ]);
  const edit = (title) => edits.find((one) => one.title === title);
  expect(edit("Look words up in a map")).toMatchObject({ inBest: true, job: expect.any(Number) });
  expect(edit("Log every comparison").inBest).toBe(false);
  const { change, low, high } = edit("Look words up in a map").effects.time_ms;
  expect(change).toBeCloseTo(-0.15, 1);
  expect([low < change, change < high, high < 0]).toEqual([true, true, true]);
  expect(texts[0]).toMatch(/yes +-1\d\.\d% \(-\d+\.\d% to -\d+\.\d%\) +Look words up in a map/);
  for (const text of texts.slice(1)) expect(text).toMatch(/\(-\d+\.\d% ± [\d.]+%\)/);
  expect(markdown).toMatch(/\| -\d+\.\d% ± [\d.]+% \|[\s\S]*\| Look words up in a map \| -1\d\.\d% \(-\d+\.\d% to /);
  // The two edits of one line exclude each other, which is no failure.
  expect(status.jobs.failed - status.jobs.skipped).toBe(0);

  // The two real gains leave 68% of the time.
  const { baseline, intervals } = await repo.json("shrink", "best");
  expect(intervals.time_ms.low / baseline.time_ms).toBeLessThan(0.68);
  expect(intervals.time_ms.high / baseline.time_ms).toBeGreaterThan(0.68);
  const [after, report] = await Promise.all([repo.loreley("status"), repo.json("report", "shrunk")]);
  expect(after.stdout).toMatch(/^shrunk .*\(-3\d\.\d% ± [\d.]+%\)/m);
  expect(report.markdown).toContain("| Look words up in a map |");
  expect(report.markdown).not.toContain("| Rename the loop variables |");
});
