import { existsSync, realpathSync } from "node:fs";
import { posix, relative, sep, win32 } from "node:path";
import type { Workplace } from "../../agents";
import type { Failure } from "../../contract";
import { GITLINK_MODE, type GitCall, git, SYMLINK_MODE, type TreeChange } from "../../git";

const MAX_NAMED_PATHS = 10;

/** The `out-of-scope` failure of a change that is still on disk, or null when all of it is allowed. */
export async function checkScope(
  changes: readonly TreeChange[],
  place: Workplace,
  call: GitCall,
): Promise<Failure | null> {
  const objections: string[] = [];
  for (const change of changes) {
    const objection = await objectTo(change, place, call);
    if (objection) objections.push(`${change.path} ${objection}`);
  }
  if (objections.length === 0) return null;
  const more = objections.length > MAX_NAMED_PATHS ? `; and ${objections.length - MAX_NAMED_PATHS} more` : "";
  const detail = `The agent changed what it may not: ${objections.slice(0, MAX_NAMED_PATHS).join("; ")}${more}.`;
  return { reason: "out-of-scope", detail };
}

async function objectTo(change: TreeChange, place: Workplace, call: GitCall): Promise<string | null> {
  const objection = place.scope(change.path);
  if (objection) return objection;
  if (change.oldMode === GITLINK_MODE || change.newMode === GITLINK_MODE) return "is a submodule";
  if (change.newMode !== SYMLINK_MODE) return null;
  const target = await git(["cat-file", "blob", change.newObject], call);
  return staysEditable(change.path, target, place) ? null : `links to ${target}, which is not an editable file`;
}

/** Both as it is written and through any other links, or the candidate would hold more than its commit does. */
function staysEditable(link: string, target: string, place: Workplace): boolean {
  const folder = posix.dirname(link);
  // Not joined: after a link, ".." is not where it seems to be.
  const onDisk = `${place.top}/${folder}/${target}`;
  if (win32.isAbsolute(target) || !existsSync(onDisk)) return false;
  const real = relative(realpathSync.native(place.top), realpathSync.native(onDisk)).replaceAll(sep, "/");
  return [posix.join(folder, target), real].every(
    (path) => !/^(\.{0,2}(\/|$)|[A-Za-z]:)/.test(path) && !place.scope(path) && !place.isSetupPath(path),
  );
}
