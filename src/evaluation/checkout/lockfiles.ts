import type { TrackedFolder } from "../../git";

/** The files that pin dependencies, in the common package managers. */
const LOCKFILE =
  /[.-]lock(b|file|\.json|\.yaml|\.hcl)?$|^(npm-shrinkwrap\.json|go\.(mod|sum)|Package\.resolved|Manifest\.toml|pom\.xml|(requirements|constraints).*\.txt|environment\.ya?ml|pylock.*\.toml)$/;

const known = new WeakMap<TrackedFolder, string>();

export function isLockfile(name: string): boolean {
  return LOCKFILE.test(name);
}

/** Differs between two commits when a lockfile in any folder does. */
export function lockfileFingerprint(folder: TrackedFolder): string {
  let fingerprint = known.get(folder);
  if (fingerprint === undefined) {
    fingerprint = "";
    for (const [name, { id }] of folder.entries) {
      const inner = folder.folders.get(name);
      const part = inner ? lockfileFingerprint(inner) : isLockfile(name) && id;
      if (part) fingerprint += `${name}(${part})`;
    }
    known.set(folder, fingerprint);
  }
  return fingerprint;
}
