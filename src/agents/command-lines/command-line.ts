import { StringDecoder } from "node:string_decoder";
import type * as z from "zod";
import type { CommandLineType, NamedAgent, Usage } from "../../contract";
import { type CommandResult, runCommand } from "../../shell";
import type { Agent, Pass } from "../agent";
import { classifyFault, type ProviderError, speakOf, timedOut } from "../fault";
import { locateAgent } from "../installed";
import { parseJson } from "../json";

/** A longer line holds a file that the agent read, and nothing that we need. */
const MAX_LINE_CHARS = 1024 * 1024;
const MAX_LAST_WORDS_CHARS = 8000;
const UNKNOWN_OPTION = /^(error: )?(unknown (option|argument)|unexpected argument).*/im;

export type CommandLineConfig = Extract<NamedAgent, { type: CommandLineType }>;

/** What a command line has said so far. */
export interface Account {
  readonly summary: string;
  readonly usage: Usage | null;
  readonly error: ProviderError | null;
  /** It would only go on retrying what cannot succeed. */
  readonly isHopeless?: boolean;
}

/** How to start one agent's command line, and how to read the JSON lines that it prints. */
export interface CommandLine<Event> {
  /** The remedy for a refused login. */
  readonly login: string;
  start(config: CommandLineConfig, pass: Pass): Promise<{ args: string[]; env?: Record<string, string> }>;
  /** Lines of another shape are passed over. */
  readonly event: z.ZodType<Event>;
  read(account: Account, event: Event): Account;
  /** Captures an HTTP status that it states on standard error and not in its events. */
  readonly statusInLog?: RegExp;
}

export function commandLineAgent<Event>(config: CommandLineConfig, commandLine: CommandLine<Event>): Agent {
  const who = speakOf(config);
  return async (pass) => {
    const file = locateAgent(config.type, process.env);
    const { args, env } = await commandLine.start(config, pass);
    const hopeless = new AbortController();
    let account: Account = { summary: "", usage: null, error: null };
    // What it wrote to standard error since it last made progress.
    let lastWords = "";
    const readChunk = lineReader((line) => {
      const event = parseJson(line, commandLine.event);
      if (event === null) return;
      account = commandLine.read(account, event);
      if (!account.error) lastWords = "";
      if (account.isHopeless) hopeless.abort();
    });

    pass.log(`$ ${config.type} ${args.join(" ")}`);
    const result = await runCommand({
      command: { file, args },
      cwd: pass.place.dir,
      env: { ...pass.variables, ...env },
      input: pass.prompt,
      timeoutMs: config.timeoutSeconds * 1000,
      signal: AbortSignal.any([pass.signal, hopeless.signal]),
      onOutput: (chunk, stream) => {
        if (stream === "stdout") readChunk(chunk);
        else lastWords = (lastWords + chunk.toString()).slice(-MAX_LAST_WORDS_CHARS);
      },
    }).catch((error: unknown) => {
      if (error !== hopeless.signal.reason) throw error;
      return null;
    });
    readChunk(Buffer.from("\n"));
    const stderr = result?.stderr.toString().trim();
    if (stderr) pass.log(stderr);

    const { summary, usage } = account;
    const unknownOption = result?.exitCode && !usage && UNKNOWN_OPTION.exec(stderr ?? "")?.[0];
    if (unknownOption) {
      const remedy = `Update ${config.type}, or correct the agent's "args", then run again.`;
      const problem = `${who} did not start: ${unknownOption}`;
      return { summary, usage, fault: { kind: "fatal", code: "agent-unavailable", problem, remedy } };
    }
    const error = account.error ?? errorAtEnd(result, lastWords);
    const logged = commandLine.statusInLog && [...lastWords.matchAll(commandLine.statusInLog)].at(-1)?.[1];
    const status = error?.status ?? (logged ? Number(logged) : undefined);
    const fault = error && classifyFault(who, { ...error, status }, commandLine.login);
    // An agent that waited out its time behind a rate limit has not failed.
    return { summary, usage, fault: result?.timedOut && fault?.kind === "failed" ? timedOut(config) : fault };
  };
}

function errorAtEnd(result: CommandResult | null, lastWords: string): ProviderError | null {
  return result && (result.timedOut || result.exitCode !== 0)
    ? { message: `exit ${result.exitCode}: ${lastWords}` }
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
