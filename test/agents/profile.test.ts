import { expect, it } from "vitest";
import { notes } from "../fleet/harness";
import { shrinkingRepository } from "./project";

const agents = [{ type: "command", command: 'cat > "$HOME/prompt"; echo short > src/a.txt; echo Shorten' }];

async function runWith(profile) {
  const repo = shrinkingRepository({
    agents,
    evaluator: { command: "sh bench.sh", profile },
    budget: { agentCalls: 1 },
  });
  return { repo, ...(await repo.loreley("run", "--processes", "1")) };
}

it("the user's own profile is taken once of the root and of the best, for the prompt and the report", async () => {
  const { repo } = await runWith('echo $LORELEY_JOB >> "$HOME/profiled"; echo "Hot: $(cat src/a.txt)"');
  expect(notes(repo, "profiled")).toEqual(["-1", "0"]);
  expect(notes(repo, "prompt").join("\n")).toMatch(/Where the time goes\s+````\nHot: a slow/);
  expect((await repo.loreley("report")).stdout).toMatch(/Where the time went.*Hot: a slow.*This change.*Hot: short/s);
});

it("a profiler that fails costs a warning, and is not tried again", async () => {
  const { repo, code, stderr } = await runWith('echo >> "$HOME/profiled" $LORELEY_JOB; echo No counters >&2; exit 3');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/Profiling failed.*No counters/s)]);
  expect(notes(repo, "profiled")).toEqual(["-1"]);
  expect(await repo.json("jobs")).toMatchObject([{ state: "succeeded" }]);
});
