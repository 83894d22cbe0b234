import { chmodSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { localFleet, notes, startFleet } from "../fleet/harness";
import { tuningRepository } from "../support/repository";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const COUNTED = { command: 'echo >> "$HOME/runs"; sh score.sh' };

test("a graft replays one step onto another lineage, and a conflict costs no evaluation", async () => {
  const repo = tuningRepository({}, { code: LINES, "old name": LINES.repeat(2), doomed: "x", tool: "" });
  const { run, root } = await startFleet(localFleet, repo, { evaluator: COUNTED });
  const from = repo.commit({ earlier: "not part of the step" });
  repo.git("mv", "old name", "né");
  repo.git("rm", "doomed");
  chmodSync(repo.path("tool"), 0o755);
  const to = repo.commit(
    { code: LINES.replace("1", "one"), "a/image.bin": Buffer.from([0, 255, 0]), tool: "" },
    "Speed up",
  );
  repo.git("checkout", "--detach", root);
  const base = repo.commit({ code: LINES.replace("9", "nine"), "params.env": "X=70\nY=3\n" });
  const graft = { kind: "graft", step: 4, from, to };

  const { candidate, measurement } = await run(graft, { base });
  expect(candidate).toMatchObject({ subject: "Speed up", genome: [70, 3], change: expect.any(Array) });
  expect(candidate.files).toEqual(["a/image.bin", "code", "doomed", "né", "old name", "params.env", "tool"]);
  expect(repo.git("show", `${candidate.commit}:code`)).toMatch(/^one\n.*nine$/s);
  expect(repo.git("log", "-1", "--format=%P", candidate.commit)).toBe(base);
  expect(measurement.metrics.gain).toBe(70);

  expect((await run(graft, { base: candidate.commit })).failure.reason).toBe("no-change");
  const conflict = await run(graft, { base: repo.commit({ code: LINES.replace("1", "uno") }) });
  expect(conflict).toMatchObject({
    candidate: null,
    failure: { reason: "conflict", detail: expect.stringMatching(/in code\./) },
  });
  expect(notes(repo, "runs")).toHaveLength(1);
});

test("the change from the root leaves out gene values, however the root spells them", async () => {
  const repo = tuningRepository({}, { "params.env": "X=0.50\nY=9\n" });
  const genes = { "params.env": { X: { type: "float", min: 0, max: 1 }, Y: { type: "int", min: 0, max: 9 } } };
  const config = {
    genes,
    evaluator: { command: "true" },
    agents: [{ type: "command", command: "echo faster > code" }],
  };
  const fleet = await startFleet(localFleet, repo, config);
  expect((await fleet.genes([0.25, 1])).candidate.change).toBeNull();
  const edited = (await fleet.agent()).candidate;
  const tuned = (await fleet.genes([0.75, 2], { base: edited.commit })).candidate;
  expect(edited.change).not.toBeNull();
  expect(tuned).toMatchObject({ change: edited.change, files: ["code", "params.env"] });
});

test("an agent that breaks a gene fails its job with the cause", async () => {
  const agents = [{ type: "command", command: "echo Y=1 > params.env" }];
  const { agent } = await startFleet(localFleet, tuningRepository(), { agents });
  expect((await agent()).failure).toEqual({
    reason: "out-of-scope",
    detail: expect.stringMatching(/gene unreadable.*X/),
  });
});

test("only a candidate that would enter the front is measured again, and the fresh values count", async () => {
  const repo = tuningRepository();
  const command = 'echo >> "$HOME/runs"; echo METRIC gain=$((100 - $(wc -l < "$HOME/runs"))) cost=5';
  const { genes } = await startFleet(localFleet, repo, { evaluator: { command } });
  const { measurement } = await genes([1, 1], {
    remeasureAgainst: [
      [200, -6],
      [90, -5],
    ],
  });
  expect([measurement.discarded.gain, measurement.metrics.gain]).toEqual([99, 98]);
  expect((await genes([2, 2], { remeasureAgainst: [[200, -5]] })).measurement.discarded).toBeUndefined();
  expect(notes(repo, "runs")).toHaveLength(3);
});

test("a fault of git is a setback with a remedy, not a failed candidate", async () => {
  const repo = tuningRepository({}, { lost: "soon" });
  const blob = repo.git("rev-parse", "HEAD:lost");
  rmSync(repo.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  const { genes } = await startFleet(localFleet, repo);
  expect(await genes([1, 1])).toMatchObject({
    failure: null,
    setback: { kind: "fatal", problem: expect.stringMatching(/lost/) },
  });
});
