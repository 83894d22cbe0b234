import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findCheckout, gitFields } from "../../git";
import { decodeText } from "../../host";

const MAX_MANIFEST_BYTES = 1024 * 1024;

/** A folder of the user's checkout. All paths are relative to it. */
export interface Project {
  /** The folders that lead to it from the repository's top. */
  readonly path: readonly string[];
  /** Those that git tracks. */
  readonly files: readonly string[];
  readonly has: (file: string) => boolean;
  /** Empty for a file that is missing. */
  readonly read: (file: string) => string;
}

export async function openProject(dir: string): Promise<Project> {
  return {
    path: (await findCheckout(dir))?.prefix.split("/").filter(Boolean) ?? [],
    files: await gitFields(["ls-files", "-z"], { cwd: dir }),
    has: (file) => existsSync(join(dir, file)),
    read(file) {
      const stats = statSync(join(dir, file), { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MAX_MANIFEST_BYTES ? decodeText(readFileSync(join(dir, file))).text : "";
    },
  };
}
