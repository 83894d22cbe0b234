import { expect, it } from "vitest";
import { notes } from "../fleet/harness";
import { scriptedModel, shrinkingRepository, startShellAgent } from "./project";

const CHECKED = { check: "echo litter > src/litter; ! grep BROKEN src/a.txt", command: "sh bench.sh" };

it("an agent with a shell checks and measures its work, up to its cap, and only its last state is scored", async () => {
  const { attempt, repo, changes } = await startShellAgent({
    config: { evaluator: CHECKED },
    agent: { maxMeasurements: 2 },
  });
  const report = await attempt(`
    measure() { sh -c "$LORELEY_MEASURE" >> "$HOME/told"; }
    echo x > README.md; measure; git checkout -q README.md
    echo BROKEN > src/a.txt; echo one > src/new.txt; measure
    : > src/a.txt; measure; measure
    echo short > src/a.txt; echo three > src/new.txt`);
  expect(notes(repo, "told").join("\n")).toMatch(
    /^It was not measured \(out-of-scope\).*It fails \(check-failed\).*BROKEN.*left: 1.*It passes.\nbytes = 17\n.*No measurement is left/s,
  );
  expect(report.prompt).toContain("LORELEY_MEASURE");
  expect(report.measurement.metrics.bytes).toBe(25);
  expect(changes(report)).toBe("M\tsrc/a.txt\nA\tsrc/new.txt");
});

it("an agent is not blamed when the commands cannot work with the second checkout's number", async () => {
  const evaluator = {
    setup: "true",
    check: '[ $LORELEY_WORKER -lt 8 ] || ! echo "$PWD/device"',
    command: "sh bench.sh",
  };
  const { attempt, repo } = await startShellAgent({ config: { evaluator } });
  const report = await attempt('echo short > src/a.txt; sh -c "$LORELEY_MEASURE" > "$HOME/told"');
  expect(notes(repo, "told").join("\n")).toMatch(/^Measuring does not work here.*modulo 1000.*\ndevice\n/s);
  expect(report.measurement.metrics.bytes).toBe(19);
});

it("a model measures through a tool, beside its base", async () => {
  const steps = [
    { call: { name: "write_file", input: { path: "src/a.txt", content: "short\n" } } },
    { call: { name: "measure", input: {} } },
  ];
  const { url, requests } = await scriptedModel(({ turn }) => steps[turn] ?? { text: "Shorten" });
  const repo = shrinkingRepository({
    agents: [{ type: "openai", baseUrl: url, model: "m" }],
    budget: { agentCalls: 1 },
  });
  await repo.loreley("run", "--processes", "1");
  expect(requests.at(-1).body.messages.at(-1).content).toContain("bytes = 19, your start 35 (-45.7%)");
});
