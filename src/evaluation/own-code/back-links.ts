// A set-up that links to the user's node_modules gets its workspace packages too, and those lead to the user's code.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { UserError, type Workspace } from "../../contract";
import { isInside } from "../../host";
import type { RootFile } from "./root-files";

/** As deep as node_modules/@scope/name. */
const MAX_DEPTH = 2;

/** Throws if one of `links`, given from the checkout's `top`, leads to `files` in the user's own checkout. */
export function assertNoLinkBack(
  workspace: Workspace,
  { top, setupLinks }: { readonly top: string; readonly setupLinks: readonly string[] },
  files: readonly RootFile[],
): void {
  const dir = realpathSync.native(workspace.dir);
  const leadingBack = (path: string, depth: number): string | undefined => {
    if (!existsSync(path)) return undefined;
    const target = realpathSync.native(path);
    if (!isInside(workspace.top, target) || !statSync(target).isDirectory()) return undefined;
    if (depth > 0 && files.some((file) => isInside(target, join(dir, file.path)))) return path;
    if (depth === MAX_DEPTH || (depth > 0 && !basename(path).startsWith("@"))) return undefined;
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink() || entry.name.startsWith("@"))
      .map(({ name }) => leadingBack(join(path, name), depth + 1))
      .find(Boolean);
  };
  for (const link of setupLinks.filter((path) => basename(path) === "node_modules")) {
    const found = leadingBack(join(top, link), 0);
    if (found === undefined) continue;
    throw new UserError(
      `"evaluator.setup" links to your ${link}, in which ${relative(top, found)} leads to ${relative(dir, realpathSync.native(found))} in your own checkout. Changes to that code would not be measured.`,
      `Name ${link} in "evaluator.copy" in place of linking it, or install in the set-up.`,
      "wrong-code",
      { key: ["evaluator", "setup"] },
    );
  }
}
