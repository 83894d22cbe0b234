import { StringDecoder } from "node:string_decoder";
import type * as z from "zod";
import type { CommandLineType, NamedAgent, Usage } from "../../contract";
import { type CommandResult, runCommand } from "../../shell";
import type { Agent, Pass } from "../agent";
import { classifyFault, type ProviderError, speakOf, timedOut } from "../fault";
import { locateAgent } from "../installed";
import { parseJson } from "../json";

/** A longer line of output holds a file that the agent read, so it can be dropped. */
const MAX_LINE_CHARS = 1024 * 1024;
const MAX_STDERR_CHARS = 8000;
const UNKNOWN_OPTION = /^(error: )?(unknown (option|argument)|unexpected argument).*/im;

export type CommandLineConfig = Extract<NamedAgent, { type: CommandLineType }>;

/** What has been read from an agent's output so far. */
export interface OutputSoFar {
  readonly summary: string;
  readonly usage: Usage | null;
  readonly error: ProviderError | null;
  /** The agent is retrying something that cannot succeed, and should be stopped. */
  readonly isRetryingInVain?: boolean;
  /** When the limit that it has met ends, in milliseconds since 1970. */
  readonly resetsAtMs?: number | undefined;
}

interface Start {
  readonly args: string[];
  readonly env?: Record<string, string>;
  /** Called once: at the agent's first event, or at its end if it had none. */
  readonly afterStart?: () => void;
}

/** How to start one agent's command line, and how to read the JSON lines that it prints. */
export interface CommandLine<Event> {
  /** The remedy for a refused login. */
  readonly login: string;
  start(config: CommandLineConfig, pass: Pass): Promise<Start>;
  /** Lines of another shape are passed over. */
  readonly event: z.ZodType<Event>;
  read(soFar: OutputSoFar, event: Event): OutputSoFar;
  /** Captures an HTTP status that the agent prints on standard error and not in its events. */
  readonly statusInLog?: RegExp;
}

export function commandLineAgent<Event>(config: CommandLineConfig, commandLine: CommandLine<Event>): Agent {
  const who = speakOf(config);
  return async (pass) => {
    const file = locateAgent(config.type, process.env);
    let { args, env, afterStart } = await commandLine.start(config, pass);
    const noteStart = (): void => {
      afterStart?.();
      afterStart = undefined;
    };
    const giveUp = new AbortController();
    let soFar: OutputSoFar = { summary: "", usage: null, error: null };
    // What the agent has written to standard error since it last made progress.
    let recentStderr = "";
    const readChunk = lineReader((line) => {
      const event = parseJson(line, commandLine.event);
      if (event === null) return;
      noteStart();
      soFar = commandLine.read(soFar, event);
      if (!soFar.error) recentStderr = "";
      if (soFar.isRetryingInVain) giveUp.abort();
    });

    pass.log(`$ ${config.type} ${args.join(" ")}`);
    const result = await runCommand({
      command: { file, args },
      cwd: pass.place.dir,
      env: { ...pass.variables, ...env },
      input: pass.prompt,
      timeoutMs: config.timeoutSeconds * 1000,
      isHeld: pass.measuring?.isBusy,
      takesTurns: true,
      signal: AbortSignal.any([pass.signal, giveUp.signal]),
      onOutput: (chunk, stream) => {
        if (stream === "stdout") readChunk(chunk);
        else recentStderr = (recentStderr + chunk.toString()).slice(-MAX_STDERR_CHARS);
      },
    }).catch((error: unknown) => {
      if (error !== giveUp.signal.reason) throw error;
      return null;
    });
    readChunk(Buffer.from("\n"));
    noteStart();
    const stderr = result?.stderr.toString().trim();
    if (stderr) pass.log(stderr);

    const { summary, usage } = soFar;
    const unknownOption = result?.exitCode && !usage && UNKNOWN_OPTION.exec(stderr ?? "")?.[0];
    if (unknownOption) {
      const remedy = `Update ${config.type}, or correct the agent's "args", then run again.`;
      const problem = `${who} did not start: ${unknownOption}`;
      return { summary, usage, fault: { kind: "fatal", code: "agent-unavailable", problem, remedy } };
    }
    const error = soFar.error ?? errorAtEnd(result, recentStderr);
    const logged = commandLine.statusInLog && [...recentStderr.matchAll(commandLine.statusInLog)].at(-1)?.[1];
    const status = error?.status ?? (logged ? Number(logged) : undefined);
    const retryAfterMs = soFar.resetsAtMs && Math.max(0, soFar.resetsAtMs - Date.now());
    const fault = error && classifyFault(who, { ...error, status, retryAfterMs }, commandLine.login);
    // A timeout while the agent was rate-limited counts as the rate limit, not as the agent's failure.
    return { summary, usage, fault: result?.timedOut && fault?.kind === "failed" ? timedOut(config) : fault };
  };
}

function errorAtEnd(result: CommandResult | null, recentStderr: string): ProviderError | null {
  return result && (result.timedOut || result.exitCode !== 0)
    ? { message: `exit ${result.exitCode}: ${recentStderr}` }
    : null;
}

/** The arguments that choose the model, then the user's own. */
export function modelAndExtraArgs({ model, args }: CommandLineConfig): string[] {
  return [...(model ? ["--model", model] : []), ...args];
}

function lineReader(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder("utf8");
  let open = "";
  return (chunk) => {
    const [first = "", ...rest] = decoder.write(chunk).split("\n");
    if (open.length < MAX_LINE_CHARS) open += first;
    for (const next of rest) {
      onLine(open);
      open = next;
    }
  };
}
