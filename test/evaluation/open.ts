import { execFileSync } from "node:child_process";
import { onTestFinished, vi } from "vitest";
import { Checkout } from "../../src/evaluation/checkout/checkout";
import { experimentIn } from "../fleet/harness";

/** Gives this process the repository's home, temporary folder and git settings until the test ends. */
export function enter(repo) {
  for (const [name, value] of Object.entries(repo.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export async function openCheckout(
  repo,
  evaluator = {},
  { top = repo.dir, prefix = "", env = {}, objective = "wall_ms" } = {},
) {
  enter(repo);
  const experiment = experimentIn(
    top,
    { objectives: [{ name: objective, direction: "min" }], evaluator: { command: "true", ...evaluator } },
    prefix,
  );
  const checkout = await Checkout.open(experiment, { env });
  onTestFinished(() => checkout.close());
  const sh = (script) =>
    execFileSync("sh", ["-ec", script], { cwd: checkout.dir, encoding: "utf8", stdio: "pipe" }).trim();
  const files = () => sh("find . -name .git -prune -o ! -type d -print | cut -c3- | LC_ALL=C sort").split("\n");
  return { checkout, workspace: experiment.workspace, sh, files, head: repo.git("-C", top, "rev-parse", "HEAD") };
}
