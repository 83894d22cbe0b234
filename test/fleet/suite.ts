import { describe, expect, test } from "vitest";
import { tuningRepository, until } from "../support/repository";
import { isRunning, notes, startFleet } from "./harness";

/** What every fleet must do. See `localFleet` for the form of `createFleet`. */
export function describeFleet(name, createFleet) {
  const start = async (config, options) => {
    const repo = tuningRepository();
    return { repo, ...(await startFleet(createFleet, repo, config, options)) };
  };
  const hang = { command: 'sleep 600 & echo $! >> "$HOME/pids"; wait' };

  describe(name, () => {
    test("a gene job is one commit on its base, claimed and measured", async () => {
      const { repo, root, genes, heard } = await start();
      const first = await genes([60, 3]);
      const { commit, tree } = first.candidate;
      expect(first.measurement.metrics).toMatchObject({ gain: 60, cost: 3600, wall_ms: expect.any(Number) });
      expect(first.candidate).toMatchObject({ files: ["params.env"], genome: [60, 3], change: null });
      expect(heard.claims).toEqual([{ ordinal: 0, token: "token-0", tree, commit }]);
      expect(repo.git("show", `${commit}:params.env`)).toBe("X=60\nY=3");
      expect(repo.git("log", "-1", "--format=%P|%an|%aI|%s|%(trailers)", commit)).toBe(
        `${root}|Loreley|${repo.git("log", "-1", "--format=%aI", root).replace("00:00:00", "00:00:01")}|Set X=60, Y=3|Loreley-Job: 0`,
      );

      const second = await genes([50, 9], { base: commit });
      expect(repo.git("rev-parse", `${second.candidate.commit}^`)).toBe(commit);
      expect(second.candidate.files).toEqual([]);
      expect(second.measurement.metrics.gain).toBe(14);
      repo.git("fsck", "--strict");
    });

    test("a job's commit is the same on any worker, in any time zone and under any git identity", async () => {
      const genomes = [1, 2, 3, 4].map((x) => [x, x]);
      const commitsOf = async (options) => {
        const { genes } = await start({}, options);
        return (await Promise.all(genomes.map((genome) => genes(genome)))).map(({ candidate }) => candidate.commit);
      };
      const env = { TZ: "Asia/Tokyo", GIT_AUTHOR_NAME: "Other", GIT_COMMITTER_DATE: "2001-01-01T00:00:00Z" };
      expect(await commitsOf({ processes: 3, env })).toEqual(await commitsOf({}));
    });

    test("neither an unchanged tree nor a refused claim is evaluated", async () => {
      const evaluator = { command: 'echo >> "$HOME/runs"' };
      const { repo, genes, heard } = await start({ evaluator }, { claim: () => false });
      expect(await genes([50, 9])).toMatchObject({ candidate: null, failure: { reason: "no-change" } });
      expect(await genes([1, 1])).toMatchObject({ candidate: { genome: [1, 1] }, measurement: null, failure: null });
      expect(notes(repo, "runs")).toHaveLength(0);
      expect(heard.claims).toHaveLength(1);
    });

    test("the baseline keeps each of its rounds", async () => {
      const command = 'echo >> "$HOME/runs"; n=$(wc -l < "$HOME/runs"); echo "METRIC gain=$((n * n)) cost=1"';
      const { root, commit } = await start({ evaluator: { command } });
      const { candidate, measurements } = await commit(root, { ordinal: -1, rounds: 3 });
      expect(candidate).toMatchObject({ commit: root, genome: [50, 9], files: [], change: null });
      expect(measurements.map(({ metrics }) => metrics.gain)).toEqual([1, 4, 9]);
    });

    test("a failing candidate is a result, and the next job runs", async () => {
      const check = '. ./params.env; echo "X is $X" >&2; [ $X != 13 ]';
      const { genes } = await start({ evaluator: { check, command: "sh score.sh" } });
      const failed = await genes([13, 3]);
      expect(failed.failure).toEqual({ reason: "check-failed", detail: expect.stringContaining("X is 13") });
      expect(failed.log).toContain("X is 13");
      expect((await genes([14, 3])).measurement.metrics.gain).toBe(14);
    });

    test("a running job renews its lease, and cancelling it kills its tree and frees its worker", async () => {
      const { repo, fleet, dispatch, heard } = await start({ evaluator: hang });
      const job = await dispatch({ kind: "genes", genome: [1, 1] });
      await until(() => heard.heartbeats.some(({ token, at }) => token === job.token && at?.stage === "measuring"));
      const [pid] = await until(() => notes(repo, "pids").length > 0 && notes(repo, "pids"));
      fleet.cancel(job);
      await until(() => !isRunning(pid) && fleet.freeSlots() > 0);
      await dispatch({ kind: "genes", genome: [2, 2] });
      await until(() => notes(repo, "pids").length === 2);
      expect(heard).toMatchObject({ reports: [], failures: [] });
    });
  });
}
