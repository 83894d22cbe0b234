import { type Command, InvalidArgumentError } from "commander";
import { loadWorkspace, MAX_PROCESSES } from "../../api";
import { TOKEN_VARIABLE } from "../../contract";
import { type CommonOptions, chosenExperiment, wholeNumber } from "../command";
import { printResult, say } from "../output";

interface ServeFlags extends CommonOptions {
  readonly port: number;
  readonly host: string;
  readonly allowHost?: readonly string[];
  readonly token: boolean;
  readonly arms: number;
  readonly trialShare: number;
  readonly processes?: number;
}

export function addServeCommand(program: Command, packageDir: string): void {
  program
    .command("serve")
    .description(
      "show the dashboard in a browser; offer the best configurations as arms over HTTP, and record their outcomes",
    )
    .option("--port <n>", "0 picks a free one", wholeNumber(0, 65_535), 7411)
    .option("--host <address>", `any but loopback needs a token in ${TOKEN_VARIABLE}`, "127.0.0.1")
    .option("--allow-host <names...>", "further names by which clients reach this server")
    .option("--no-token", "let every user of this machine start runs and post outcomes")
    .option("--arms <n>", "the most arms of each experiment", wholeNumber(2, 64), 8)
    .option("--trial-share <share>", "the most traffic that all trial arms get together", readShare, 0.2)
    .option("--processes <n>", "worker processes of an evolution", wholeNumber(1, MAX_PROCESSES))
    .option("--config <file>", "serve only this experiment (default: all in this folder and below)")
    .option("--json", "print the URL as JSON")
    .action((flags: ServeFlags) => serve(packageDir, flags));
}

async function serve(packageDir: string, flags: ServeFlags): Promise<void> {
  const { defaultTokenFile, readOrMakeToken, startServer } = await import("../../server");
  const experiments = flags.config ? [await chosenExperiment(flags)] : await loadWorkspace(process.cwd());
  const given = process.env[TOKEN_VARIABLE]?.trim();
  const tokenFile = given || !flags.token ? undefined : defaultTokenFile();
  const { url, close } = await startServer(experiments, {
    packageDir,
    port: flags.port,
    host: flags.host,
    allowedHosts: flags.allowHost ?? [],
    token: tokenFile === undefined ? given : readOrMakeToken(tokenFile),
    tokenFile,
    maxArms: flags.arms,
    trialShare: flags.trialShare,
    processes: flags.processes,
    warn: (message) => say(`warning: ${message}`),
  });
  const asked = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const names = experiments.map(({ config }) => config.name);
  printResult(flags, { url, experiments: names, tokenFile: tokenFile ?? null }, () => url);
  say(`Serving ${names.join(", ")}. ${url}/openapi.json describes the API. Ctrl-C stops.`);
  say(`The dashboard is at ${url}/dashboard${given || tokenFile ? " (any name, and the token as the password)" : ""}.`);
  if (tokenFile) say(`Each request needs the header "Authorization: Bearer TOKEN", with the token in ${tokenFile}.`);
  await asked;
  await close();
}

function readShare(text: string): number {
  if (/^(0|0?\.\d+)$/.test(text) && Number(text) <= 0.5) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 0.5.");
}
