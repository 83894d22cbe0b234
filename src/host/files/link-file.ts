import { copyFileSync, linkSync } from "node:fs";
import { codeOf } from "../../contract";

/** Gives a file a second name, which costs no space. Between disks, and on FAT, it has to be a copy. */
export function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (codeOf(error) === "ENOENT") throw error;
    if (codeOf(error) !== "EEXIST") copyFileSync(from, to);
  }
}
