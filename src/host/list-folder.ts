import { readdirSync } from "node:fs";
import { codeOf } from "../contract";

/** The names in a folder; none when it does not exist. */
export function listFolder(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}
