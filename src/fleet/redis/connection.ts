import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { codeOf, messageOf, UserError } from "../../contract";

const CONNECT_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 500;
/** How long an ending process waits for a Redis that may be down. */
const CLOSE_TIMEOUT_MS = 5000;

export interface Connection {
  readonly redis: Redis;
  /** For pub/sub, which takes a connection for itself. */
  readonly subscriber: Redis;
  /** The URL without its user and password. */
  readonly address: string;
  /** Redis's own clock, which every machine can agree on. */
  now(): Promise<number>;
  /** Does what is left to do, if Redis answers in time, and then disconnects. */
  close(lastCommands: () => Promise<unknown>): Promise<void>;
}

/** Fails at once when Redis cannot be reached. After that, commands wait while it is away, and `warn` hears of it. */
export async function connect(url: string, warn: (message: string) => void): Promise<Connection> {
  const address = addressOf(url);
  let isOpen = false;
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_TIMEOUT_MS,
    maxRetriesPerRequest: null,
    retryStrategy: () => (isOpen ? RECONNECT_MS : null),
  });
  let firstError: unknown;
  redis.on("error", (error) => {
    firstError ??= error;
  });
  try {
    if (
      !(await within(
        CONNECT_TIMEOUT_MS,
        redis.connect().then(() => redis.ping()),
      ))
    )
      throw new Error("it does not answer");
  } catch (error) {
    redis.disconnect();
    throw connectionError(address, firstError ?? error);
  }
  isOpen = true;
  redis.on("close", () => isOpen && warn(`Lost the connection to ${address}. The work goes on when it is back.`));
  // Both connections fail together, and the first one reports the error.
  const subscriber = redis.duplicate().on("error", () => {});
  return {
    redis,
    subscriber,
    address,
    async now() {
      const [seconds, microseconds] = await redis.time();
      return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
    },
    async close(lastCommands) {
      try {
        await within(CLOSE_TIMEOUT_MS, lastCommands());
      } catch (error) {
        warn(`Could not clear up in ${address}: ${messageOf(error)}`);
      }
      isOpen = false;
      redis.disconnect();
      subscriber.disconnect();
    },
  };
}

/** The promise's value, or undefined when it takes longer. */
export async function within<T>(timeoutMs: number, promise: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([promise, sleep(timeoutMs, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}

function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  // The error does not quote the URL, which may hold a password. An unescaped "/" or "#" in a password makes the rest
  // of it parse as a path or fragment, so those are refused.
  if (
    !parsed ||
    !/^rediss?:$/.test(parsed.protocol) ||
    !parsed.host ||
    !/^(\/\d*)?$/.test(parsed.pathname) ||
    parsed.hash ||
    parsed.search.includes("@") ||
    /%(?![0-9a-f]{2})/i.test(url)
  ) {
    throw new UserError(
      "The queue's URL is not valid.",
      "Write it as redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS, with special characters percent-encoded.",
      "bad-call",
    );
  }
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
}

function connectionError(address: string, cause: unknown): UserError {
  const message = messageOf(cause) || codeOf(cause);
  const remedy = /WRONGPASS|NOAUTH|AUTH/.test(message ?? "")
    ? "Put the right password into the URL, best through the variable LORELEY_QUEUE."
    : /certificate/i.test(message ?? "")
      ? "For a private certificate authority, name its file in NODE_EXTRA_CA_CERTS."
      : "Start Redis there, or correct the URL.";
  return new UserError(`Cannot use Redis at ${address}: ${message}`, remedy, "queue-failed");
}
