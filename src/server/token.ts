// Without a token any user of this machine could start runs and post outcomes, so the server makes one by default.
import { randomBytes } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { codeOf, messageOf, TOKEN_VARIABLE, UserError } from "../contract";
import { MIN_TOKEN_LENGTH } from "./access";

/** In the home folder, which `git clean` leaves alone and which on Windows only its owner can read. */
export function defaultTokenFile(): string {
  return join(homedir(), ".config", "loreley", "token");
}

/** The token in a file, which is made at the first call. */
export function readOrMakeToken(path: string): string {
  try {
    const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? makeToken(path);
    if (process.platform !== "win32" && (mode & 0o077) !== 0)
      throw new UserError(
        `Other users can read or change the token in ${path}.`,
        "Delete that file to get a new token.",
        "bad-call",
      );
    const token = readFileSync(path, "utf8").trim();
    if (token.length >= MIN_TOKEN_LENGTH) return token;
    throw new UserError(
      `The token in ${path} is shorter than ${MIN_TOKEN_LENGTH} characters.`,
      "Delete that file to get a new token.",
      "bad-call",
    );
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `Cannot keep a token in ${path}: ${messageOf(error)}.`,
      `Set ${TOKEN_VARIABLE} to a long random value.`,
      "cannot-write",
    );
  }
}

/** Gives the file's mode. Of two servers that start at once, both end up with the first one's whole token. */
function makeToken(path: string): number {
  const draft = `${path}.${randomBytes(4).toString("hex")}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flag: "wx", flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
  return statSync(path).mode;
}
