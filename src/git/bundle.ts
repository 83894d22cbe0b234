// Bundles in git's own format. `git bundle` is not used: it wants a ref for each commit, and leaves a pack for each
// bundle, thousands of which would slow the repository.
import { UserError } from "../contract";
import { git, gitBytes } from "./run";

export const MAX_BUNDLE_BYTES: number = 16 * 1024 * 1024;

/** The commits, for a repository that holds `known`. Null when it would need nothing. */
export async function createBundle(
  top: string,
  commits: readonly string[],
  known: readonly string[],
): Promise<Buffer | null> {
  const wanted = [...new Set(commits)].filter((commit) => !known.includes(commit));
  const [first] = wanted;
  if (first === undefined) return null;
  const header = [
    "# v3 git bundle",
    `@object-format=${first.length === 64 ? "sha256" : "sha1"}`,
    ...[...new Set(known)].map((commit) => `-${commit}`),
    ...wanted.map((commit) => `${commit} refs/loreley/bundle/${commit}`),
  ];
  const input = [...wanted, ...known.map((commit) => `^${commit}`), ""].join("\n");
  const pack = await gitBytes(["pack-objects", "--revs", "--thin", "--stdout", "--threads=1", "--quiet"], {
    cwd: top,
    input,
  });
  return Buffer.concat([Buffer.from(`${header.join("\n")}\n\n`), pack]);
}

/** Adds a bundle's objects to the repository, once git has found them well-formed and complete. No ref changes. */
export async function unbundle(top: string, bundle: Buffer): Promise<void> {
  const headerEnd = bundle.indexOf("\n\n");
  if (headerEnd === -1 || bundle.length > MAX_BUNDLE_BYTES) {
    throw new UserError(
      "The queue delivered something that is no bundle.",
      "Check who else writes to this Redis.",
      "queue-failed",
    );
  }
  // Old histories hold such harmless quirks, and a candidate's tree inherits them.
  const strict = "--strict=zeroPaddedFilemode=ignore,badFilemode=ignore";
  await git(["-c", "core.fsync=loose-object", "unpack-objects", "-q", strict], {
    cwd: top,
    input: bundle.subarray(headerEnd + 2),
  });
}
