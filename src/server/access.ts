// Evolving runs the repository's code, so no web page and no stranger on the network may ask for it.
import { createHash, timingSafeEqual } from "node:crypto";
import { isIPv4, isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { TOKEN_VARIABLE, UserError } from "../contract";
import { Refusal } from "./refusal";

export const MIN_TOKEN_LENGTH = 16;

export interface Access {
  /** The address to listen on. */
  readonly host: string;
  /** Further names by which clients reach the server. */
  readonly allowedHosts: readonly string[];
  readonly token: string | undefined;
  /** The file that holds the token, when the user gave none. */
  readonly tokenFile?: string | undefined;
}

/** `isPage` is true for the dashboard, which only reads. A browser can send the token there as a password. */
export type Guard = (header: (name: string) => string | undefined, isPage: boolean) => void;

/** Gives the check that every request must pass. Throws when the server would be open to others without a token. */
export function createGuard({ host, allowedHosts, token, tokenFile }: Access): Guard {
  const isLocal = isLoopback(host);
  // The file's token opens all of a user's servers, so it is not to travel over a network.
  const given = tokenFile === undefined ? token : undefined;
  if (given ? given.length < MIN_TOKEN_LENGTH : !(isLocal && allowedHosts.length === 0)) {
    throw new UserError(
      given
        ? `${TOKEN_VARIABLE} is shorter than ${MIN_TOKEN_LENGTH} characters.`
        : `Serving ${isLocal ? "under another name" : `on ${host}`} needs a token of its own, since evolving runs code.`,
      `Set ${TOKEN_VARIABLE} to a long random value, such as the output of \`openssl rand -hex 32\`.`,
      "bad-call",
    );
  }
  const addresses = (): string[] =>
    Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const names = [
    "localhost",
    "127.0.0.1",
    "::1",
    host,
    ...allowedHosts,
    ...(isLocal ? [] : [hostname(), ...addresses()]),
  ];
  const known = new Set(names.map((name) => withoutPort(inUrl(name))));
  const wanted = token ? digest(token) : null;

  return (header, isPage) => {
    const authority = header("host") ?? "";
    // The port is not compared, since a tunnel or a container may map it.
    if (!known.has(withoutPort(authority))) {
      throw new Refusal(
        403,
        "The Host header names another server.",
        "Use this server's URL, or add --allow-host NAME.",
      );
    }
    const origin = header("origin");
    if (origin !== undefined && origin.replace(/^https?:\/\//, "") !== authority) {
      throw new Refusal(403, "Requests from other web pages are refused.", "Call the server from a program.");
    }
    if (wanted && !timingSafeEqual(wanted, digest(tokenIn(header("authorization") ?? "", isPage)))) {
      throw new Refusal(
        401,
        "The token is missing or wrong.",
        `${isPage ? "Sign in with any name, and as the password" : 'Send "Authorization: Bearer" and'} ${tokenFile === undefined ? `${TOKEN_VARIABLE}'s value` : "the token from the file that `loreley serve` named at its start"}.`,
      );
    }
  };
}

/** A browser repeats a password by itself, so one opens nothing but the page. */
function tokenIn(authorization: string, isPage: boolean): string {
  const basic = isPage ? /^Basic +(.*)$/i.exec(authorization)?.[1] : undefined;
  if (basic === undefined) return /^Bearer +(.*)$/i.exec(authorization)?.[1] ?? "";
  const pair = Buffer.from(basic, "base64").toString();
  return pair.slice(pair.indexOf(":") + 1);
}

/** An address as it stands in a URL. */
export function inUrl(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));
}

function withoutPort(authority: string): string {
  return authority.toLowerCase().replace(/:\d+$/, "");
}

/** Digests have one length, so comparing them tells nothing of the token's. */
function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
