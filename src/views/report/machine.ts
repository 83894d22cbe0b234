import { arch, availableParallelism, cpus, hostname, totalmem, type } from "node:os";
import { decodeText } from "../../host";
import { countOf } from "../../present";
import { runCommand } from "../../shell";
import type { ExperimentWatch } from "../watch";
import { text } from "./markdown";

const VERSION_TIMEOUT_MS = 10_000;

/** What the evaluator's commands start, and how to ask it for its version. */
const RUNTIMES: readonly (readonly [RegExp, string])[] = [
  [/\b(?:node|npm|npx|pnpm|yarn)\b/, "node -p \"'Node.js ' + process.versions.node\""],
  [/\buv run\b/, "uv run --no-sync python --version"],
  [/\bpoetry run\b/, "poetry run python --version"],
  [/^(?!.*\b(?:uv|poetry) run\b).*\b(?:python3?|pytest)\b/, "python3 --version"],
  [/\bcargo\b/, "rustc --version"],
  [/\bgo (?:test|run|build)\b/, "go version"],
  [/\b(?:java|mvnw?|gradlew?)\b/, "java --version"],
  [/\b(?:cmake|cc|gcc|clang)\b/, "cc --version"],
];

/** Empty unless the commit was last measured on this machine: of others only the name is stored. */
export async function machineText({ experiment, state }: ExperimentWatch, commit: string): Promise<string> {
  if (state.facts.measurements.findLast((fact) => fact.commit === commit)?.host !== hostname()) return "";
  const { check, command } = experiment.config.evaluator;
  if (command === undefined) return "";
  const asked = RUNTIMES.filter(([pattern]) => pattern.test(`${check} ${command}`));
  const versions = await Promise.all(
    asked.map(async ([, command]) => {
      const call = { command, cwd: experiment.workspace.dir, env: {}, timeoutMs: VERSION_TIMEOUT_MS };
      const { exitCode, stdout } = await runCommand(call);
      return exitCode === 0 ? decodeText(stdout).text.split("\n", 1) : [];
    }),
  );
  const hardware = [
    cpus()[0]?.model,
    countOf(availableParallelism(), "core"),
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
  ];
  const parts = [`${type()} ${arch()} (${hardware.filter(Boolean).join(", ")})`, ...versions.flat()];
  return `Measured on ${text(parts.join(", with "))}.`;
}
