import { expect, test } from "vitest";
import { Checkout } from "../../src/evaluation/checkout/checkout";
import { parsePerfCount } from "../../src/shell/instructions";
import { experimentIn } from "../fleet/harness";
import { makeRepository } from "../support/repository";
import { enter } from "./open";
import { sample } from "./read";

async function measure(objective, command, files = { file: "" }) {
  const repo = makeRepository(files);
  enter(repo);
  const objectives = [{ name: objective, direction: "min" }];
  const checkout = await Checkout.open(experimentIn(repo.dir, { objectives, evaluator: { command } }));
  try {
    await checkout.moveTo(repo.git("rev-parse", "HEAD"));
    return await checkout.measure();
  } finally {
    await checkout.close();
  }
}

test.runIf(process.platform === "linux")("cpu_ms and peak_rss_mb cover a server that nobody waits for", async () => {
  const server = `const held = Buffer.alloc(200 * 2 ** 20, 1);
    while (process.cpuUsage().user < 200_000);
    require("fs").writeFileSync("ready", "");
    setInterval(() => held, 1000);`;
  const command = "node server.js & until [ -f ready ]; do sleep 0.05; done";
  const { metrics } = (await measure("cpu_ms", command, { "server.js": server })).measurement;
  expect(metrics.cpu_ms).toBeGreaterThan(200);
  expect(metrics.peak_rss_mb).toBeGreaterThan(200);
  expect(metrics.peak_rss_mb).toBeLessThan(300);
});

test("a metered command keeps its exit code and its own figures, and Loreley's memory is not its", async () => {
  expect((await measure("cpu_ms", "exit 3")).failure.detail).toMatch(/exited with code 3/);
  const { metrics } = (await measure("cpu_ms", "echo METRIC cpu_ms=7")).measurement;
  expect(metrics.cpu_ms).toBe(7);
  expect(metrics.peak_rss_mb).toBeLessThan(20);
});

test.each(["wall_ms", "cpu_ms", "instructions"])(
  "%s is refused for a tool that runs for a fixed time",
  async (name) => {
    await expect(measure(name, "cat out", { out: sample("hyperfine") })).rejects.toThrow(
      /hyperfine runs for a fixed.*bench_ms/s,
    );
  },
);

test("a missing objective shows the numbers in the output, with a config line that takes one", async () => {
  const { failure } = await measure("ms", "echo 'All done, took 12.5 ms'");
  const line = /12.5 ms in: All done.*\n *(".*)/.exec(failure.detail)[1];
  expect(failure.reason).toBe("missing-metric");
  expect(new RegExp(JSON.parse(`{${line}}`).metrics.ms.pattern).exec("All done, took 9 ms")[1]).toBe("9 ms");
});

test("perf's counts are added up over the kinds of core, and a missing counter is none", () => {
  const counts = "# started\n\n1200;;cpu_core/instructions:u/;5;100.00;;\n34;;cpu_atom/instructions:u/;5;100.00;;\n";
  expect(parsePerfCount(counts)).toBe(1234);
  expect(parsePerfCount("<not supported>;;instructions:u;0;100.00;;\n")).toBeNull();
});
