import { expect, it } from "vitest";
import { notes } from "../fleet/harness";
import { until } from "../support/repository";
import { shrinkingRepository } from "./project";

it("two gains on one line are merged by an agent, which sees both diffs and gains", async () => {
  const command = `echo $LORELEY_PASS >> "$HOME/passes"; case $LORELEY_PASS$LORELEY_JOB in
    edit0) echo "a wordy line" > src/a.txt; echo Drop slow ;;
    edit1) echo "a slow line" > src/a.txt; echo Drop wordy ;;
    merge*) cat > "$HOME/prompt"; echo "a line" > src/a.txt; echo Drop both ;;
    esac`;
  const repo = shrinkingRepository({
    agents: [{ type: "command", command }],
    archive: { warmupJobs: 2 },
    maxUnfinishedJobs: 1,
    budget: { agentCalls: 4 },
  });
  await repo.loreley("run", "--processes", "1");
  expect(notes(repo, "passes")).toEqual(["edit", "edit", "merge", "edit"]);
  expect(notes(repo, "prompt").join("\n")).toMatch(
    /as they are: #0\..*#0 Drop slow: bytes -25.7%.*\+a wordy line.*#1 Drop wordy: bytes -28.6%.*\+a slow line/s,
  );
  expect((await repo.json("status")).best).toMatchObject({ subject: "Drop both", objectives: { bytes: 20 } });
});

it("the last call waits for the others, and merges every gain that conflicts", async () => {
  const command = `case $LORELEY_PASS$LORELEY_JOB in
    edit0) echo "a wordy line" > src/a.txt; echo Drop slow ;;
    edit1) echo "a slow line" > src/a.txt; echo Drop wordy ;;
    edit2) echo "slow wordy line" > src/a.txt; echo Drop a ;;
    merge*) cat > "$HOME/prompt"; echo "line" > src/a.txt; echo Drop all ;;
    esac`;
  const repo = shrinkingRepository({
    agents: [{ type: "command", command }],
    archive: { warmupJobs: 3 },
    budget: { agentCalls: 4 },
  });
  await repo.loreley("run", "--processes", "2");
  expect(notes(repo, "prompt").join("\n")).toContain("as they are: #0, #2.");
  expect((await repo.json("status")).best.subject).toBe("Drop all");
});

it("a result whose base was ruled out while it ran is no elite, and nothing starts from it", async () => {
  const command = `case $LORELEY_JOB in
    0) echo "a wordy line" > src/a.txt ;;
    1) touch "$HOME/started"; until [ -e "$HOME/struck" ]; do sleep 0.05; done; echo line > src/a.txt ;;
    esac; echo Shorten`;
  const repo = shrinkingRepository({
    agents: [{ type: "command", command }],
    archive: { warmupJobs: 1 },
    maxUnfinishedJobs: 1,
    budget: { agentCalls: 3 },
  });
  const run = repo.start(["run", "--processes", "1"]);
  await until(() => repo.exists("../home/started"));
  await repo.json("strike", "0");
  await until(async () => (await repo.json("notebook"))[0].state === "struck-out");
  repo.write({ "../home/struck": "" });
  await run.exited;
  const [jobs, elites] = [await repo.json("jobs"), await repo.json("elites")];
  expect(jobs[1]).toMatchObject({ state: "succeeded", edits: [0, 1] });
  expect([...jobs.map(({ base }) => base), ...elites.map(({ commit }) => commit)]).not.toContain(jobs[1].commit);
});
