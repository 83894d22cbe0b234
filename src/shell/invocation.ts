import { existsSync } from "node:fs";
import { win32 } from "node:path";

/** A line for the system's shell, or a program with arguments that no shell interprets. */
export type Command = string | { readonly file: string; readonly args: readonly string[] };

export interface Invocation {
  readonly file: string;
  readonly args: readonly string[];
  /** Windows only: the arguments are quoted already. */
  readonly verbatim: boolean;
}

export function invocationOf(command: Command, cwd: string, env: NodeJS.ProcessEnv): Invocation {
  if (process.platform === "win32") return windowsInvocation(command, cwd, env, existsSync);
  if (typeof command === "string") return { file: "/bin/sh", args: ["-c", command], verbatim: false };
  return { ...command, verbatim: false };
}

/** Windows starts only executables; npm installs programs as .cmd files, which need cmd.exe. */
export function windowsInvocation(
  command: Command,
  cwd: string,
  env: NodeJS.ProcessEnv,
  exists: (path: string) => boolean,
): Invocation {
  const variable = (name: string): string | undefined =>
    Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
  const throughCmd = (line: string): Invocation => ({
    file: variable("COMSPEC") ?? "cmd.exe",
    args: ["/d", "/s", "/c", `"${line}"`],
    verbatim: true,
  });
  if (typeof command === "string") return throughCmd(command);

  const folders = /[\\/]/.test(command.file) ? [cwd] : (variable("PATH") ?? "").split(";").filter(Boolean);
  const extensions = /\.(com|exe|bat|cmd)$/i.test(command.file) ? [""] : [".com", ".exe", ".bat", ".cmd"];
  const file = folders
    .flatMap((folder) => extensions.map((end) => win32.resolve(folder.replaceAll('"', ""), command.file + end)))
    .find(exists);
  if (!file || !/\.(bat|cmd)$/i.test(file)) return { file: file ?? command.file, args: command.args, verbatim: false };
  // cmd.exe reads the arguments twice: on this line, and where the batch file passes them on.
  return throughCmd(
    [escapeForCmd(file), ...command.args.map((arg) => escapeForCmd(escapeForCmd(quote(arg))))].join(" "),
  );
}

/** Quotes as the C runtime expects: backslashes are special only before a quote. */
function quote(arg: string): string {
  return `"${arg.replace(/(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && '\\"'))}"`;
}

function escapeForCmd(text: string): string {
  return text.replace(/[ !"%&(),;<=>^|]/g, "^$&");
}
