// What Node lacks on Windows: job objects, which are its process groups, the time at which a process started, and
// staying awake. They are called through Koffi, whose addon is in dist/ and is loaded on Windows only.
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Koffi from "koffi";

const PROCESS_TERMINATE = 0x1;
const PROCESS_SET_QUOTA = 0x100;
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const STILL_ACTIVE = 259;
const ERROR_ACCESS_DENIED = 5;
const ES_CONTINUOUS = 0x80000000;
const ES_SYSTEM_REQUIRED = 0x1;

/** Two of a job's structures, as 64-bit Windows lays them out. */
const LIMITS = { kind: 9, bytes: 144, flagsOffset: 16, killOnClose: 0x2000 };
const ACCOUNTING = { kind: 1, bytes: 48, activeProcessesOffset: 40 };

const POLL_MS = 10;
const MAX_END_MS = 5000;

const PROTOTYPES = {
  closeHandle: "int CloseHandle(intptr_t handle)",
  lastError: "uint32_t GetLastError()",
  openProcess: "intptr_t OpenProcess(uint32_t access, int inherit, uint32_t pid)",
  exitCode: "int GetExitCodeProcess(intptr_t process, void *code)",
  times: "int GetProcessTimes(intptr_t process, void *created, void *exited, void *kernel, void *user)",
  createJob: "intptr_t CreateJobObjectW(void *attributes, void *name)",
  setJob: "int SetInformationJobObject(intptr_t job, int kind, void *data, uint32_t bytes)",
  queryJob: "int QueryInformationJobObject(intptr_t job, int kind, void *data, uint32_t bytes, void *written)",
  assignToJob: "int AssignProcessToJobObject(intptr_t job, intptr_t process)",
  setExecutionState: "uint32_t SetThreadExecutionState(uint32_t flags)",
  terminateJob: "int TerminateJobObject(intptr_t job, uint32_t code)",
};

type Kernel = Record<keyof typeof PROTOTYPES, (...args: (number | Buffer | null)[]) => number>;

let loaded: Kernel | undefined;

function kernel(): Kernel {
  if (!loaded) {
    const koffi: typeof Koffi = createRequire(__filename)(`./koffi-win32_${process.arch}.node`);
    const library = koffi.load("kernel32.dll");
    const functions = Object.entries(PROTOTYPES).map(([name, prototype]) => [name, library.func(prototype)]);
    loaded = Object.fromEntries(functions) as Kernel;
  }
  return loaded;
}

/**
 * Puts a child that has just started into a job, which all its descendants join. Windows kills them when this process
 * dies. The returned function kills them now, and resolves when their files are free.
 */
export function encloseInJob(pid: number): () => Promise<void> {
  const { createJob, setJob, openProcess, assignToJob, closeHandle, terminateJob, queryJob } = kernel();
  const job = createJob(null, null);
  const limits = Buffer.alloc(LIMITS.bytes);
  limits.writeUInt32LE(LIMITS.killOnClose, LIMITS.flagsOffset);
  setJob(job, LIMITS.kind, limits, limits.length);
  const child = openProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, 0, pid);
  // This fails for a child that has ended already, and the job then stays empty.
  assignToJob(job, child);
  closeHandle(child);

  const isEmpty = (): boolean => {
    const accounting = Buffer.alloc(ACCOUNTING.bytes);
    queryJob(job, ACCOUNTING.kind, accounting, accounting.length, null);
    return accounting.readUInt32LE(ACCOUNTING.activeProcessesOffset) === 0;
  };
  const end = async (): Promise<void> => {
    terminateJob(job, 1);
    for (let waitedMs = 0; waitedMs < MAX_END_MS && !isEmpty(); waitedMs += POLL_MS) await sleep(POLL_MS);
    closeHandle(job);
  };
  let ended: Promise<void> | undefined;
  return () => {
    ended ??= end();
    return ended;
  };
}

/** A number from a process's start time. Null when it has ended, and "hidden" when it is another user's. */
export function windowsBirth(pid: number): number | "hidden" | null {
  const { openProcess, lastError, exitCode, times, closeHandle } = kernel();
  const handle = openProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (handle === 0) return lastError() === ERROR_ACCESS_DENIED ? "hidden" : null;
  const [code, created, unused] = [Buffer.alloc(4), Buffer.alloc(8), Buffer.alloc(8)];
  exitCode(handle, code);
  times(handle, created, unused, unused, unused);
  closeHandle(handle);
  return code.readUInt32LE() === STILL_ACTIVE ? created.readUInt32LE() : null;
}

/** Keeps Windows from sleeping until the returned function is called, or this thread ends. */
export function requireSystem(): () => void {
  kernel().setExecutionState(ES_CONTINUOUS + ES_SYSTEM_REQUIRED);
  return () => void kernel().setExecutionState(ES_CONTINUOUS);
}
