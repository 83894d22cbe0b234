import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderDisk } from "./disk";
import { writeError } from "./files";

/** A job's prompt and log. They are long, so they are kept in files beside the database. */
export interface JobTexts {
  readonly log: string;
  readonly prompt: string | null;
}

export function writeJobTexts(stateDir: string, ordinal: number, { log, prompt }: JobTexts): void {
  const dir = join(stateDir, "logs");
  try {
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, `${stem(ordinal)}.log`), log);
    if (prompt !== null) writeFileSync(join(dir, `${stem(ordinal)}.prompt.md`), prompt);
  } catch (error) {
    throw writeError(dir, error);
  }
}

export function readJobTexts(stateDir: string, ordinal: number): JobTexts {
  const disk = folderDisk(join(stateDir, "logs"));
  return {
    log: disk.read(`${stem(ordinal)}.log`)?.toString() ?? "",
    prompt: disk.read(`${stem(ordinal)}.prompt.md`)?.toString() ?? null,
  };
}

function stem(ordinal: number): string {
  return ordinal < 0 ? "baseline" : `job-${ordinal}`;
}
