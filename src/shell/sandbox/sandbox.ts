import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { SandboxSettings } from "../../contract";
import { listFolder, removeTree, type Variables } from "../../host";
import { type CommandCall, type CommandResult, runCommand } from "../run-command";
import { confine, findSandboxProblem, noSandbox } from "./confine";
import { isWithin } from "./confinement";
import { downloadFolders, existingPaths, loginPaths, privateCaches } from "./paths";

/** A socket that was to be hidden can vanish before it is mounted over, and then the sandbox does not start. */
const MAX_STARTS = 3;
const NOT_STARTED = /^(bwrap|sandbox-exec): .*\n?$/;

const REFUSED_WRITE = /read-only file system|\bEROFS\b|operation not permitted|\bEPERM\b/i;
const REFUSED_CONNECTION =
  /\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED)\b|network is unreachable|connection refused|could(n't| not) (resolve|connect)|failure in name resolution/i;

export interface ConfinedCall extends CommandCall {
  /** Test tools such as nyc make a folder in the home. Allowing that costs a mount for each entry, so only they may. */
  readonly isCheck?: boolean;
}

export interface SandboxPlaces {
  /** An empty folder for the sandbox's own use. */
  readonly own: string;
  readonly writable: readonly string[];
  /** The user's folder: relative paths in the settings start there. It is never hidden. */
  readonly workspace: string;
  /** The top of the user's checkout. */
  readonly repository: string;
}

/** Confines the commands of one checkout. */
export class Sandbox {
  private readonly temp: string;
  private readonly cache: string;
  private readonly home = homedir();
  /** What `setup` left in the temporary folder, such as a server's socket. */
  private lasting = new Set<string>();

  private constructor(
    private readonly settings: SandboxSettings,
    private readonly places: SandboxPlaces,
  ) {
    this.temp = join(places.own, "tmp");
    this.cache = join(places.own, "cache");
    for (const dir of [this.temp, this.cache]) mkdirSync(dir, { recursive: true });
  }

  /** Throws where no sandbox works. */
  static async open(settings: SandboxSettings, places: SandboxPlaces): Promise<Sandbox> {
    const problem = await findSandboxProblem();
    if (problem) throw problem;
    return new Sandbox(settings, places);
  }

  /** A call that adopts its background processes is the set-up, which also has the network and the download caches. */
  readonly run = async (call: ConfinedCall): Promise<CommandResult> => {
    const isSetup = call.adoptBackground !== undefined;
    // No run may find what an earlier one has computed.
    for (const name of listFolder(this.temp)) if (isSetup || !this.lasting.has(name)) removeTree(join(this.temp, name));
    for (let starts = 1; ; starts++) {
      const confined = { command: this.confine(call, isSetup), env: { ...call.env, ...this.variables() } };
      const result = await runCommand({ ...call, ...confined });
      if (isSetup) this.lasting = new Set(listFolder(this.temp));
      if (result.exitCode !== 1 || !NOT_STARTED.test(result.stderr.toString())) return result;
      if (starts < MAX_STARTS) continue;
      // A candidate can print such a line too, so only a command of our own shows that the sandbox is at fault.
      const trial = await runCommand({ ...call, command: this.confine({ ...call, command: "true" }, false) });
      if (trial.exitCode === 0) return result;
      throw noSandbox(trial.stderr.toString().trim(), 'Check the paths in "evaluator.sandbox".');
    }
  };

  /** For the output of a command that failed: what the sandbox may have refused, and the key that allows it. */
  explain(output: string, isSetup: boolean): string[] {
    const hidden = this.hidden().find((path) => output.includes(path));
    const isCutOff = !this.settings.network && !isSetup && REFUSED_CONNECTION.test(output);
    return [
      REFUSED_WRITE.test(output) &&
        'The sandbox allows writes only in the checkout and in $TMPDIR. To allow another folder, list it in "evaluator.sandbox.write".',
      isCutOff &&
        'The sandbox reaches no network, and no server that was started outside the command. To allow that, set "evaluator.sandbox.network" to true.',
      hidden !== undefined && `The sandbox hides ${hidden}. To show it, list it in "evaluator.sandbox.read".`,
    ].filter((note) => note !== false);
  }

  private confine({ command, isCheck }: ConfinedCall, isSetup: boolean): CommandCall["command"] {
    const { settings, places } = this;
    const allowed = this.resolved(settings.write);
    for (const path of allowed) if (existingPaths([path]).length === 0) mkdirSync(path, { recursive: true });
    const downloads = isSetup ? downloadFolders(this.home) : [];
    return confine(command, {
      writable: existingPaths([...places.writable, this.temp, this.cache, ...allowed, ...downloads]),
      hidden: this.hidden(),
      readable: existingPaths([places.repository, ...this.resolved(settings.read)]),
      forgetful: isCheck ? existingPaths([this.home])[0] : undefined,
      network: settings.network || isSetup,
      keepsBackground: isSetup,
    });
  }

  private hidden(): string[] {
    const shown = existingPaths(this.resolved([...this.settings.read, ...this.settings.write]));
    const paths = loginPaths(this.home, process.env).filter((path) => !shown.includes(path));
    return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
  }

  private resolved(paths: readonly string[]): string[] {
    return paths.map((path) =>
      resolve(
        this.places.workspace,
        path.replace(/^~(?=\/|$)/, () => this.home),
      ),
    );
  }

  private variables(): Variables {
    const { temp } = this;
    // Java takes no notice of TMPDIR.
    const java = `-Djava.io.tmpdir="${temp}" ${process.env.JAVA_TOOL_OPTIONS ?? ""}`.trim();
    // pnpm 12 keeps its locks in XDG_RUNTIME_DIR, which is hidden, or else in /tmp, which is read-only.
    const temporary = { TMPDIR: temp, TMP: temp, TEMP: temp, XDG_RUNTIME_DIR: temp };
    return { ...privateCaches(this.home, this.cache), ...temporary, JAVA_TOOL_OPTIONS: java };
  }
}
