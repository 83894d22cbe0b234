import {
  closeSync,
  copyFileSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../contract";

const MAX_LOG_BYTES = 512 * 1024;

/** One worker's log: a line for each job, and what the process itself prints. A full log moves to `<name>.1`. */
export class WorkerLog {
  readonly descriptor: number;
  /** Where the last of our own lines ends. */
  private notedBytes = 0;

  constructor(readonly path: string) {
    mkdirSync(dirname(path), { recursive: true });
    this.descriptor = openSync(path, "a");
  }

  note(line: string): void {
    unlessDiskFails(() => {
      if (this.notedBytes > MAX_LOG_BYTES) {
        copyFileSync(this.path, `${this.path}.1`);
        truncateSync(this.path);
      }
      writeSync(this.descriptor, `${new Date().toISOString()} ${line}\n`);
      this.notedBytes = fstatSync(this.descriptor).size;
    });
  }

  /** What the process has printed since our last line. */
  lastWords(): string {
    return unlessDiskFails(() => readFileSync(this.path).toString("utf8", this.notedBytes).trim().slice(0, 1000)) ?? "";
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** Failing to write a log must not end the run. The store reports a full disk when it cannot save a result. */
function unlessDiskFails<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}
