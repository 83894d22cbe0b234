import * as z from "zod";
import type { NamedAgent } from "../contract";
import { decodeText } from "../host";
import { type CommandResult, runCommand } from "../shell";
import { type Agent, addUsage } from "./agent";
import { classifyFault, type Fault, speakOf, timedOut } from "./fault";
import { parseJson } from "./json";

type CommandConfig = Extract<NamedAgent, { type: "command" }>;

/** EX_TEMPFAIL and EX_NOPERM of sysexits.h. */
const EXIT_RATE_LIMIT = 75;
const EXIT_NO_LOGIN = 77;
/** How sh and cmd.exe say that they could not start a program. */
const EXIT_NOT_STARTED = [126, 127, 9009];
const NOT_RECOGNISED = /is not recognized as an internal or external command/;
const MAX_ERROR_CHARS = 2000;

const amount = z.number().min(0);
const usageSchema = z.object({
  inputTokens: amount.default(0),
  outputTokens: amount.default(0),
  usd: amount.nullable().default(null),
});

/** Any program: the prompt on standard input, the summary on standard output. */
export function commandAgent(config: CommandConfig): Agent {
  return async (pass) => {
    const result = await runCommand({
      command: [config.command.trimEnd(), ...config.args.map(quoteForShell)].join(" "),
      cwd: pass.place.dir,
      env: { ...pass.variables, LORELEY_MODEL: config.model },
      input: pass.prompt,
      timeoutMs: config.timeoutSeconds * 1000,
      isHeld: pass.measuring?.isBusy,
      takesTurns: true,
      signal: pass.signal,
    });
    const stderr = decodeText(result.stderr).text.trim();
    if (stderr) pass.log(stderr);
    const usages = [...stderr.matchAll(/^USAGE (.*)$/gm)].map(([, json = ""]) => parseJson(json, usageSchema));
    return {
      summary: decodeText(result.stdout).text,
      usage: usages.reduce(addUsage, null),
      fault: faultOf(config, result, stderr),
    };
  };
}

function faultOf(config: CommandConfig, result: CommandResult, stderr: string): Fault | null {
  if (result.timedOut) return timedOut(config);
  const { exitCode } = result;
  if (exitCode === 0) return null;
  const who = speakOf(config);
  const output = (stderr || decodeText(result.stdout).text.trim()).slice(-MAX_ERROR_CHARS);
  if (EXIT_NOT_STARTED.includes(exitCode) || NOT_RECOGNISED.test(output)) {
    return {
      kind: "fatal",
      code: "agent-unavailable",
      problem: `${who} could not be started: ${output}`,
      remedy:
        'Install the program or correct "command". It runs in a fresh checkout, so commit a script of your own ' +
        'and make it executable, or call it through "$LORELEY_WORKSPACE".',
    };
  }
  // Only the last lines are searched for a provider's error: earlier ones may be the output of tests that the agent
  // ran.
  const message = stderr.split("\n").slice(-3).join("\n");
  const status = exitCode === EXIT_RATE_LIMIT ? 429 : exitCode === EXIT_NO_LOGIN ? 401 : undefined;
  const fault = classifyFault(
    who,
    { message: message || `exit ${exitCode}`, status },
    "Log the program in or set its key, then run again.",
  );
  return fault.kind === "failed" ? { kind: "failed", detail: `${who} exited with ${exitCode}: ${output}` } : fault;
}

export function quoteForShell(arg: string): string {
  return process.platform === "win32" ? `"${arg.replaceAll('"', '""')}"` : `'${arg.replaceAll("'", "'\\''")}'`;
}
