// Connects as psql would with the same URL. No message holds the URL or its password.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Client, types } from "pg";
import { codeOf, messageOf, UserError } from "../../contract";

const CONNECT_TIMEOUT_MS = 15_000;
/** How long after its own timeout the server may take to say so. */
const GRACE_MS = 2000;
const WRONG_PASSWORD = "28P01";
const NO_TLS = /does not support SSL/;

/** The driver makes one attempt, so the two modes that fall back are tried in their order here. */
const ATTEMPTS = new Map([
  ["disable", ["disable"]],
  ["allow", ["disable", "require"]],
  ["prefer", ["require", "disable"]],
  ["require", ["require"]],
  ["verify-ca", ["verify-ca"]],
  ["verify-full", ["verify-full"]],
  // The driver's own name for TLS without a check.
  ["no-verify", ["prefer"]],
]);

/** These stay text: the driver would read a time without a zone as local time. */
const TEXT_TYPES: readonly number[] = [types.builtins.DATE, types.builtins.TIMESTAMP, types.builtins.INTERVAL];

export async function connect(url: string, urlEnv: string, timeoutMs: number): Promise<Client> {
  const refusal = (cause: string, remedy: string): UserError =>
    new UserError(`Cannot connect to the database in ${urlEnv}: ${cause}.`, remedy, "records-unavailable", {
      key: ["evaluator", "records", "postgres", "urlEnv"],
    });
  let failure: UserError | undefined;
  for (const connectionString of attemptsFor(url, refusal)) {
    let client: Client | undefined;
    try {
      client = new Client({
        connectionString,
        application_name: "loreley",
        connectionTimeoutMillis: Math.min(timeoutMs, CONNECT_TIMEOUT_MS),
        query_timeout: timeoutMs + GRACE_MS,
        types: { getTypeParser: (type) => (TEXT_TYPES.includes(type) ? String : types.getTypeParser(type)) },
      });
      // A lost connection also fails the running query or the next, which reports it.
      client.on("error", () => {});
      await client.connect();
      return client;
    } catch (error) {
      await client?.end();
      if (!client) {
        throw codeOf(error) === "ENOENT" || codeOf(error) === "EACCES"
          ? refusal(messageOf(error), 'Check "sslrootcert", "sslcert" and "sslkey" in the URL.')
          : refusal("the URL is not valid", "Percent-encode special characters in its password.");
      }
      const latest = refusal(masked(error, client), remedyFor(error));
      if (codeOf(error) === WRONG_PASSWORD) throw latest;
      // Of two failures, "no TLS" says the least.
      if (!failure || NO_TLS.test(failure.problem)) failure = latest;
    }
  }
  throw failure;
}

export function masked(error: unknown, { password }: Client): string {
  const message = messageOf(error) || (codeOf(error) ?? "no reason was given");
  return password ? message.replaceAll(password, "[password]") : message;
}

function attemptsFor(url: string, refusal: (cause: string, remedy: string) => UserError): string[] {
  const [address, query = ""] = url.split(/\?(.*)/s);
  const settings = new URLSearchParams(query);
  // "ssl" is the driver's own setting, which psql does not know.
  if (settings.has("ssl") && !settings.has("sslmode")) return [url];
  const named = settings.get("sslrootcert") ?? process.env.PGSSLROOTCERT;
  const mode = settings.get("sslmode") ?? process.env.PGSSLMODE ?? (named ? "verify-full" : "prefer");
  const attempts = ATTEMPTS.get(mode);
  if (!attempts) throw refusal('its "sslmode" is unknown', `Use one of ${[...ATTEMPTS.keys()].join(", ")}.`);

  const usual = join(homedir(), ".postgresql", "root.crt");
  const authority = named ?? (existsSync(usual) ? usual : "system");
  if (authority === "system") settings.delete("sslrootcert");
  else settings.set("sslrootcert", authority);
  if (mode === "verify-ca" && authority === "system")
    throw refusal(
      "sslmode=verify-ca needs the certificate of the server's authority",
      "Add sslrootcert=FILE to the URL.",
    );
  settings.set("uselibpqcompat", "true");
  return attempts.map((attempt) => {
    settings.set("sslmode", attempt);
    return `${address}?${settings}`;
  });
}

function remedyFor(error: unknown): string {
  if (codeOf(error) === WRONG_PASSWORD)
    return "Check the user and the password, and percent-encode special characters in them.";
  if (NO_TLS.test(messageOf(error))) return "Turn on TLS in the server, or put sslmode=prefer in the URL.";
  if (/certificate/i.test(messageOf(error)))
    return "Name the certificate of the server's authority with sslrootcert=FILE in the URL, and use a host name that the server's certificate has.";
  return "Check that the server is up, and the URL's host, port, user, database and sslmode.";
}
