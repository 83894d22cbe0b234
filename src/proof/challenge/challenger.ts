// Has an agent write a probe. Only the files that it leaves count, never what it says.

import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod";
import {
  addUsage,
  CHALLENGE_MANIFEST,
  cleanFault,
  cleanSummary,
  createAgent,
  type Fault,
  type Pass,
  type PassResult,
  priceUsage,
  waitOut,
} from "../../agents";
import {
  type AskModel,
  CHALLENGE_FOLDER,
  innerPath,
  messageOf,
  type NamedAgent,
  type Probe,
  type Usage,
} from "../../contract";
import { type Checkout, type StepOptions, writeProbe } from "../../evaluation";
import { createScratchDir, decodeText, removeTree } from "../../host";

/** A probe is stored, and sent along with every later job. */
const MAX_FILES = 20;
const MAX_BYTES = 128 * 1024;

const command = z.string().regex(/\S/);
const manifestSchema = z.object({ probe: command, workload: command.nullish(), build: z.string().nullish() });

export type Written = { readonly files: Probe["files"] } & ({ readonly probe: Probe } | { readonly problem: string });

export interface ChallengerOptions {
  readonly askModel: AskModel;
  /** Laid over this process's environment. */
  readonly variables: Readonly<Record<string, string>>;
  /** Set where no scheduler would try again after a rate limit. It is told why the call waits. */
  readonly onWait?: (reason: string | null) => void;
}

/** One call of the challenger, and what it has cost. */
export class Challenger {
  fault: Fault | null = null;
  private readonly prompts: string[] = [];
  private summary: string | null = null;
  private usage: Usage | null = null;

  constructor(
    private readonly config: NamedAgent,
    private readonly options: ChallengerOptions,
  ) {}

  /** In a checkout that holds the candidate. `files` are those of an attempt to mend. Null after a `fault`. */
  async write(checkout: Checkout, step: StepOptions, task: string, files: Probe["files"]): Promise<Written | null> {
    const { top, dir, mask, experiment } = checkout;
    const { askModel, variables, onWait } = this.options;
    const { signal = new AbortController().signal, log = () => {} } = step;
    const prompt = `${mask(task)}\n`;
    const allowed = `${experiment.workspace.prefix}${CHALLENGE_FOLDER}/`;
    const scope = (path: string): string | null => (path.startsWith(allowed) ? null : `is not in ${CHALLENGE_FOLDER}/`);
    step.onStage?.("challenging");
    log(`The challenge pass of ${this.config.name}`);
    this.prompts.push(prompt);
    checkout.lendToAgent();
    const [folder, scratch] = [writeProbe(checkout, { files }), createScratchDir()];
    try {
      const agent = createAgent(this.config, askModel, { ...process.env, ...variables });
      const pass: Pass = {
        kind: "challenge",
        prompt,
        place: { top, dir, scope, isSetupPath: (path) => checkout.owns(path) },
        scratchDir: scratch.path,
        variables: { ...variables, LORELEY_PASS: "challenge", LORELEY_WORKSPACE: experiment.workspace.dir },
        signal,
        log,
      };
      const attempt = async (): Promise<PassResult> => {
        const result = await agent(pass);
        this.usage = addUsage(this.usage, priceUsage(result.usage, this.config.price));
        return result;
      };
      const waiting = { isPaid: true, signal, onWait };
      const { summary, fault } = await (onWait ? waitOut(attempt, (result) => result.fault, waiting) : attempt());
      this.summary = cleanSummary(mask(summary)) || null;
      this.fault = fault && cleanFault(fault, mask, { key: ["challenger"] });
      return fault ? null : readProbe(folder, mask);
    } finally {
      scratch.remove();
      removeTree(folder);
    }
  }

  account(): { prompt: string | null; summary: string | null; usage: Usage | null } {
    return { prompt: this.prompts.join("\n") || null, summary: this.summary, usage: this.usage };
  }
}

function readProbe(folder: string, mask: (text: string) => string): Written {
  const found = existsSync(folder) ? filesIn(folder, "") : [];
  const texts = found.flatMap(({ path, bytes }) => {
    const { text } = decodeText(bytes <= MAX_BYTES ? readFileSync(join(folder, path)) : Buffer.alloc(1));
    // An agent with a shell leaves what it has compiled. The build makes that again.
    return text.includes("\0") ? [] : [[path, mask(text)] as const];
  });
  if (texts.length > MAX_FILES || JSON.stringify(texts).length > MAX_BYTES) {
    return {
      files: {},
      problem: `${CHALLENGE_FOLDER}/ may hold at most ${MAX_FILES} files and ${MAX_BYTES / 1024} KiB.`,
    };
  }
  const files = Object.fromEntries(texts);
  const name = `${CHALLENGE_FOLDER}/${CHALLENGE_MANIFEST}`;
  const text = files[CHALLENGE_MANIFEST];
  if (text === undefined) return { files, problem: `There is no ${name}.` };
  try {
    const parsed = manifestSchema.safeParse(JSON.parse(text));
    if (!parsed.success) return { files, problem: `${name} needs "probe", and all its values must be shell commands.` };
    const { probe, workload, build } = parsed.data;
    return {
      files,
      probe: { files, command: probe, workload: workload ?? undefined, build: build || undefined, seed: 0 },
    };
  } catch (error) {
    return { files, problem: `${name} is not JSON: ${messageOf(error)}` };
  }
}

/** Links are not followed: they could lead to any of the user's files. */
function filesIn(folder: string, path: string): { path: string; bytes: number }[] {
  const stats = lstatSync(join(folder, path));
  if (stats.isFile() && innerPath.safeParse(path).success) return [{ path, bytes: stats.size }];
  return stats.isDirectory()
    ? readdirSync(join(folder, path)).flatMap((name) => filesIn(folder, posix.join(path, name)))
    : [];
}
