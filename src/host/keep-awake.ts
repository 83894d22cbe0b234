// Keeps the machine from falling asleep by itself. The screen still goes dark and locks.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { requireSystem } from "./windows";

let holders = 0;
let release = (): void => {};

/** Where the system has no way, or refuses, `work` runs all the same. */
export async function whileAwake<T>(work: () => Promise<T>): Promise<T> {
  if (process.env.LORELEY_KEEP_AWAKE === "0") return work();
  if (holders++ === 0) release = keepAwake();
  try {
    return await work();
  } finally {
    if (--holders === 0) release();
  }
}

function keepAwake(): () => void {
  if (process.platform === "win32") return requireSystem();
  if (process.platform === "darwin") return holdThrough("caffeinate", ["-i"]);
  // Containers and WSL have no bus to ask on.
  if (!process.env.DBUS_SYSTEM_BUS_ADDRESS && !existsSync("/run/dbus/system_bus_socket")) return () => {};
  return holdThrough("systemd-inhibit", ["--what=sleep", "--who=Loreley", "--why=An experiment is running"]);
}

/** The program holds while its command runs, and `cat` ends with its input, however this process dies. */
function holdThrough(program: string, args: readonly string[]): () => void {
  // In a group of its own, it outlasts the first Ctrl-C, as the running jobs do.
  const child = spawn(program, [...args, "cat"], { cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  return () => void child.stdin?.destroy();
}
