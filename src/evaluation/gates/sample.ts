// What a command prints for one seed of inputs, in a form that compares between checkouts.

import { createHash } from "node:crypto";
import type { Failure } from "../../contract";
import { clip } from "../../present";
import { type CommandContext, runStep, type StepOptions, type TimeLimit } from "../commands";

/** Output beyond this is compared by its hash. */
const MAX_KEPT_BYTES = 16 * 1024 * 1024;
const MAX_QUOTED_CHARS = 300;

export interface Sample {
  /** One character for each byte, since output need not be text. */
  readonly output: string;
  readonly failure: Failure | null;
  readonly wallMs: number;
}

export interface SampleCall {
  readonly command: string;
  readonly seed: number;
  /** Its time will be compared, so it runs as a measurement does. */
  readonly isTimed?: boolean;
  /** In place of `evaluator.timeoutSeconds`, if it is shorter. */
  readonly limit?: TimeLimit;
}

export async function takeSample(
  context: CommandContext,
  step: StepOptions,
  call: SampleCall,
  scratch: string,
): Promise<Sample> {
  let [kept, rest, bytes] = [[] as Buffer[], createHash("sha256"), 0];
  const onStart = (): void => {
    [kept, rest, bytes] = [[], createHash("sha256"), 0];
  };
  const onOutput = (chunk: Buffer, stream: "stdout" | "stderr"): void => {
    if (stream === "stderr") return;
    const room = Math.max(0, MAX_KEPT_BYTES - bytes);
    if (room > 0) kept.push(chunk.subarray(0, room));
    rest.update(chunk.subarray(room));
    bytes += chunk.length;
  };
  const stage = call.isTimed ? "measuring" : "comparing";
  const { result, failure } = await runStep(
    stage,
    call.command,
    context,
    { ...step, inputSeed: call.seed, onOutput },
    { onStart, limit: call.limit },
  );
  // Each checkout has a path of its own, which shows in the message of an error.
  const text = Buffer.concat(kept).toString("latin1").replaceAll(Buffer.from(scratch).toString("latin1"), "");
  const output = bytes > MAX_KEPT_BYTES ? `${text}\n[the rest has the hash ${rest.digest("hex")}]` : text;
  return { output, failure, wallMs: result.wallMs };
}

/** Null when the candidate printed what the root did. Otherwise the first line that differs, masked. */
export function findDifference(root: Sample, candidate: Sample, mask: (text: string) => string): string | null {
  if (root.output === candidate.output) return candidate.failure?.detail ?? null;
  const [expected, got] = [root.output.split("\n"), candidate.output.split("\n")];
  const differing = expected.findIndex((line, index) => line !== got[index]);
  const index = differing === -1 ? expected.length : differing;
  const [before, after] = [expected, got].map((lines) => {
    const isEnd = index >= lines.length || (index === lines.length - 1 && lines[index] === "");
    return isEnd ? "(the output has ended)" : visible(mask(Buffer.from(lines[index] ?? "", "latin1").toString()));
  }) as [string, string];
  const lines = [
    `Line ${index + 1} differs.`,
    `root:      ${excerpt(before, after)}`,
    `candidate: ${excerpt(after, before)}`,
  ];
  return [...lines, ...(candidate.failure ? [candidate.failure.detail] : [])].join("\n");
}

export function linesIn({ output }: Sample): number {
  return output === "" ? 0 : output.replace(/\n$/, "").split("\n").length;
}

function visible(line: string): string {
  return line.replace(/[^\P{Cc}\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** A long line keeps its start, which names the input, and the place where it leaves the other line. */
function excerpt(line: string, other: string): string {
  const half = MAX_QUOTED_CHARS / 2;
  let at = 0;
  while (at < line.length && line[at] === other[at]) at++;
  if (at < MAX_QUOTED_CHARS - 40) return clip(line, MAX_QUOTED_CHARS);
  return `${line.slice(0, half)} … ${clip(line.slice(at - 40), half)}`;
}
