import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { gitProgram } from "../../host";
import { type GitCall, gitFailed, gitInvocation } from "../run";

/** How many bytes follow an answer's first line. */
export type BodyLength = (header: string) => number;

export interface Answer {
  readonly header: string;
  readonly body: Buffer;
}

interface Question {
  readonly bodyLength: BodyLength;
  resolve(answer: Answer): void;
  reject(error: Error): void;
}

/** A git command that answers questions on its standard input, in order. It starts when first asked. */
export class BatchProcess {
  private running: { readonly child: ChildProcessWithoutNullStreams; readonly ended: Promise<void> } | null = null;
  private readonly questions: Question[] = [];
  private chunks: Buffer[] = [];
  private heldBytes = 0;
  private neededBytes = 0;

  constructor(
    private readonly args: readonly string[],
    private readonly call: GitCall,
  ) {}

  /** When git dies, the open questions are rejected, and the next one starts it again. */
  ask(input: string, bodyLength: BodyLength = () => 0): Promise<Answer> {
    this.running ??= this.start();
    this.running.child.stdin.write(input);
    return new Promise((resolve, reject) => this.questions.push({ bodyLength, resolve, reject }));
  }

  async close(): Promise<void> {
    this.running?.child.stdin.end();
    await this.running?.ended;
  }

  private start(): NonNullable<BatchProcess["running"]> {
    const { args, env } = gitInvocation(this.args, this.call);
    // In a group of its own, so that Ctrl-C does not reach it. It ends with its input.
    const child = spawn(gitProgram(), args, {
      cwd: this.call.cwd,
      env: { ...env, GIT_FLUSH: "1" },
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    let stderr = "";
    const note = (text: string): void => {
      stderr = (stderr + text).slice(-4000);
    };
    child.stderr.setEncoding("utf8").on("data", note);
    child.on("error", (error) => note(error.message));
    // A broken pipe means that git has ended, which "close" reports.
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.receive(chunk));
    const ended = new Promise<void>((resolve) => {
      child.on("close", () => {
        this.running = null;
        this.hold(Buffer.alloc(0), 0);
        for (const { reject } of this.questions.splice(0)) reject(gitFailed(this.args, stderr || "it was killed"));
        resolve();
      });
    });
    return { child, ended };
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.heldBytes += chunk.length;
    if (this.heldBytes < this.neededBytes) return;
    let bytes = Buffer.concat(this.chunks);
    let neededBytes = 0;
    for (let question = this.questions[0]; question; question = this.questions[0]) {
      const start = bytes.indexOf("\n") + 1;
      if (start === 0) break;
      const header = bytes.toString("utf8", 0, start - 1);
      const end = start + question.bodyLength(header);
      if (end > bytes.length) {
        neededBytes = end;
        break;
      }
      this.questions.shift();
      question.resolve({ header, body: bytes.subarray(start, end) });
      bytes = bytes.subarray(end);
    }
    this.hold(bytes, neededBytes);
  }

  private hold(bytes: Buffer, neededBytes: number): void {
    this.chunks = [bytes];
    this.heldBytes = bytes.length;
    this.neededBytes = neededBytes;
  }
}
