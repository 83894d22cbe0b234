import { chmodSync, rmSync } from "node:fs";
import { hostname } from "node:os";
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
  const known = [{ job: 4, base: from, commit: to, title: "Speed up", ancestors: [] }];
  const graftOn = (onto) =>
    run({ kind: "graft", edits: [4], tuning: null }, { base: onto, graft: { known, genome: null } });

  const { candidate, measurement } = await graftOn(base);
  expect(candidate).toMatchObject({ subject: "Speed up", genome: [70, 3], change: expect.any(Array), edits: [4] });
  expect(candidate.files).toEqual(["a/image.bin", "code", "doomed", "né", "old name", "params.env", "tool"]);
  expect(repo.git("show", `${candidate.commit}:code`)).toMatch(/^one\n.*nine$/s);
  expect(repo.git("log", "-1", "--format=%P", candidate.commit)).toBe(base);
  expect(measurement.metrics.gain).toBe(70);

  const conflict = await graftOn(repo.commit({ code: LINES.replace("1", "uno") }));
  expect(conflict).toMatchObject({
    candidate: null,
    failure: { reason: "conflict", detail: "The edit of job 4 conflicts with the base." },
  });
  expect(notes(repo, "runs")).toHaveLength(1);
});

test("a graft leaves out the edit that does not apply, and names the edits that it needs or excludes", async () => {
  const repo = tuningRepository({}, { code: LINES });
  const { run, root } = await startFleet(localFleet, repo);
  const known = [];
  const edit = (job, parent, from, to) => {
    const base = parent?.commit ?? root;
    repo.git("checkout", "--detach", base);
    const commit = repo.commit({ code: `${repo.git("show", `${base}:code`).replace(from, to)}\n` });
    known.push({ job, base, commit, title: `Write ${to}`, ancestors: parent ? [parent.job] : [] });
    return known.at(-1);
  };
  edit(10, null, "1", "one");
  edit(11, null, "1", "uno");
  edit(13, edit(12, null, "5", "five"), "five", "FIVE");
  edit(14, null, "9", "nine");

  const graft = { kind: "graft", edits: [10, 11, 13, 14], tuning: null };
  const { candidate, checks } = await run(graft, { graft: { known, genome: null } });
  expect(candidate).toMatchObject({ subject: "Combine 2 edits", edits: [10, 14] });
  expect(repo.git("show", `${candidate.commit}:code`)).toBe("one\n2\n3\n4\n5\n6\n7\n8\nnine");
  expect(checks.flatMap(({ clash }) => clash ?? [])).toEqual([
    { edit: 11, needs: [], excludes: [10] },
    { edit: 13, needs: [12], excludes: [] },
  ]);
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

test("gene values are measured again when they lead, and beside the reference unless they have clearly lost", async () => {
  const repo = tuningRepository();
  const command = '. ./params.env; echo $X >> "$HOME/runs"; echo METRIC gain=$X cost=5';
  const { genes, root } = await startFleet(localFleet, repo, { evaluator: { command } });
  const reference = { commit: root, rivals: { [hostname()]: { expected: [[70, -5]], outOfReach: [[60, -5]] } } };
  const referencesOf = async (x) =>
    (await genes([x, 1], { reference })).measurements.map((one) => one.reference?.metrics.gain);
  expect(await referencesOf(80)).toEqual([50, 50]);
  expect(await referencesOf(65)).toEqual([50]);
  expect(await referencesOf(10)).toEqual([undefined]);
  expect(notes(repo, "runs")).toEqual(["80", "80", "50", "65", "50", "10"]);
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
