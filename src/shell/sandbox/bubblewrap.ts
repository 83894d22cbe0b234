// The sandbox of Linux: new namespaces, in which the whole file system is mounted read-only.

import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../host";
import { type Confinement, isWithin } from "./confinement";
import { existingPaths } from "./paths";

/** /run holds the sockets of Docker, D-Bus and key agents, which would do for a command what it may not do itself. */
const KEPT_IN_RUN = ["/run/current-system", "/run/opengl-driver", "/run/media", "/run/shm"];
const KEPT_WITH_NETWORK = ["/etc/resolv.conf", "/run/systemd/resolve", "/run/postgresql", "/run/mysqld", "/run/redis"];
/** Each mount is slower than the last, and bubblewrap takes at most 9,000 arguments. */
const MAX_MOUNTED_ENTRIES = 500;
const GRAPHICS_DEVICE = /^(nvidia.*|dri|kfd|dxg)$/;

/**
 * The first process of the namespace, whose end kills all others. The command cannot be that process, which ignores
 * signals. The pause lets a background `tee` pass on the last output.
 */
const FIRST_PROCESS = '"$@"; code=$?; if kill -0 -1 2>/dev/null; then sleep 0.05; fi; exit $code';

export function bubblewrapArguments(confinement: Confinement, command: readonly string[]): string[] {
  const { writable, readable, forgetful = "/", network, keepsBackground } = confinement;
  const isInAny = (folders: readonly string[]) => (path: string) => folders.some((folder) => isWithin(path, folder));
  const covered = ["/run", "/dev", ...confinement.hidden];
  const sockets = network ? [] : listeningSockets().filter((path) => !isInAny([...covered, ...writable])(path));
  const kept = existingPaths([...KEPT_IN_RUN, ...(network ? KEPT_WITH_NETWORK : [])]);
  const mounts = [
    ...(forgetful === "/" || isInAny([...covered, ...writable])(forgetful) ? [] : inMemory(forgetful)),
    ...[...kept.filter(isInAny(["/run"])), ...readable.filter(isInAny(covered))].map((path) => bind("--ro-bind", path)),
    ...writable.map((path) => bind("--bind", path)),
    ...[...existingPaths(["/run"]), ...confinement.hidden, ...sockets].map(hide),
  ];
  return [
    ...["--unshare-all", ...(network ? ["--share-net"] : []), "--cap-drop", "ALL"],
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...listFolder("/dev").flatMap((name) => (GRAPHICS_DEVICE.test(name) ? bind("--dev-bind", `/dev/${name}`) : [])),
    // A folder is mounted before what lies in it, so that the rule for the longer path wins.
    ...mounts.sort((a, b) => (a.at(-1)?.length ?? 0) - (b.at(-1)?.length ?? 0)).flat(),
    ...(keepsBackground ? ["--"] : ["--die-with-parent", "--as-pid-1", "--", "/bin/sh", "-c", FIRST_PROCESS, "sh"]),
    ...command,
  ];
}

function bind(option: string, path: string): string[] {
  return [option, path, path];
}

/** A folder in memory, with all that the real one holds. A mount would follow a link, perhaps to something hidden. */
function inMemory(folder: string): string[][] {
  const entries = readdirSync(folder, { withFileTypes: true });
  if (entries.length > MAX_MOUNTED_ENTRIES) return [];
  const mounts = entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return [["--symlink", readlinkSync(path), path]];
    // Such as a network drive that is gone, on which bubblewrap would give up.
    return existsSync(path) ? [bind("--ro-bind-try", path)] : [];
  });
  return [["--tmpfs", folder], ...mounts];
}

function hide(path: string): string[] {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? ["--tmpfs", path]
    : ["--ro-bind", "/dev/null", path];
}

/** A read-only mount does not stop a connection to a socket in it. */
function listeningSockets(): string[] {
  const rows = readFileSync("/proc/net/unix", "utf8").matchAll(/^\S+ \S+ \S+ 00010000 \S+ \S+ +\d+ (\/.*)$/gm);
  const paths = existingPaths([...rows].map(([, path = ""]) => path));
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isSocket());
}
