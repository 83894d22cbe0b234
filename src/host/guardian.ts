import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { MARKS_VARIABLE, OWNER_ID } from "./owner";

/**
 * The guardian is a shell that cleans up after this process. It reads its standard input until the end, which comes
 * however this process dies, then kills the listed process groups and removes the scratch folder. Each line of input
 * replaces the list of groups or the folder.
 */
const SCRIPT = `
while read -r kind value; do
  case $kind in groups) groups=$value ;; folder) folder=$value ;; esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
for file in $(grep -alsE "${MARKS_VARIABLE}=[-. a-z0-9]*$0" /proc/[0-9]*/environ); do
  pid=\${file#/proc/}
  kill -s KILL "\${pid%/environ}"
done
[ -z "$folder" ] || rm -rf "$folder" || { sleep 1; chmod -R u+rwx "$folder"; rm -rf "$folder"; }
`;

const groups = new Set<number>();
let guardedFolder = "";
let input: Socket | null = null;

/** Has the process group killed when this process dies, even by `kill -9`. Returns the function that calls it off. */
export function guardGroup(group: number): () => void {
  groups.add(group);
  tell(`groups ${[...groups].join(" ")}`);
  return () => {
    if (groups.delete(group)) tell(`groups ${[...groups].join(" ")}`);
  };
}

/** Has the folder removed when this process dies, in place of the one named before. */
export function guardFolder(folder: string): void {
  guardedFolder = folder;
  if (!folder.includes("\n")) tell(`folder ${folder}`);
}

function tell(line: string): void {
  // On Windows, job objects end the commands, and the next run removes the scratch folder.
  if (process.platform === "win32") return;
  input ??= startGuardian();
  input.write(`${line}\n`);
}

function startGuardian(): Socket {
  const guardian = spawn("/bin/sh", ["-c", SCRIPT, OWNER_ID], {
    cwd: "/",
    env: { PATH: process.env.PATH, LC_ALL: "C" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const socket = guardian.stdin as Socket;
  // If the guardian fails, nothing is lost: the next run removes what was left behind.
  const forget = (): void => {
    if (input === socket) input = null;
  };
  guardian.on("error", forget).unref();
  process.once("exit", () => {
    if (groups.size === 0 && !existsSync(guardedFolder)) guardian.kill("SIGKILL");
  });
  return socket.on("error", forget).unref();
}
