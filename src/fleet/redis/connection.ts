import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { codeOf, messageOf, UserError } from "../../contract";

const CONNECT_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 500;
/** How long an ending process waits for a Redis that may be down. */
const CLOSE_TIMEOUT_MS = 5000;

const PASSING_REFUSAL = /\b(OOM|LOADING|READONLY|MISCONF|BUSY|MASTERDOWN|NOREPLICAS|TRYAGAIN)\b/;

export interface Connection {
  readonly redis: Redis;
  /** For pub/sub, which takes a connection for itself. */
  readonly subscriber: Redis;
  /** The URL without its user and password. */
  readonly address: string;
  /** False where an ACL forbids INFO, from which BullMQ would learn the version. */
  readonly hasInfo: boolean;
  /** Channels only spare a duplicate evaluation, so the work goes on where an ACL forbids them. */
  subscribe(channel: string): Promise<void>;
  unsubscribe(channel: string): Promise<void>;
  /** Repeats a command for as long as Redis refuses it for a passing reason: it is full, loading, or a replica. */
  persist<T>(command: () => Promise<T>): Promise<T>;
  /** Redis's own clock, which every machine can agree on. */
  now(): Promise<number>;
  /** Does what is left to do, if Redis answers in time, and then disconnects. */
  close(lastCommands: () => Promise<unknown>): Promise<void>;
}

/** Fails at once when Redis cannot be reached. After that, commands wait while it is away, and `warn` hears of it. */
export async function connect(url: string, warn: (message: string) => void): Promise<Connection> {
  const address = addressOf(url);
  let isOpen = false;
  const { protocol, hostname } = new URL(url);
  const redis = new Redis(url, {
    // Hosted services tell their customers apart by the server name, which Node sends only when it is given one.
    ...(protocol === "rediss:" && !isIP(hostname.replace(/[[\]]/g, "")) && { tls: { servername: hostname } }),
    // That check needs INFO. Without it, a Redis that is loading refuses commands like one that is full.
    enableReadyCheck: false,
    // After a failover the old master is a replica, and only a new connection reaches the new one.
    reconnectOnError: ({ message }) => message.includes("READONLY"),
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
  // The subscriber writes nothing, so it would stay on a replica.
  redis.on("reconnecting", () => subscriber.status === "ready" && subscriber.disconnect(true));
  const isAllowed = (command: Promise<unknown>): Promise<boolean> =>
    command.then(
      () => true,
      (error) => !isForbidden(error),
    );
  return {
    redis,
    subscriber,
    address,
    hasInfo: await isAllowed(redis.info("server")),
    subscribe: async (channel) => void (await isAllowed(subscriber.subscribe(channel))),
    unsubscribe: async (channel) => void (await isAllowed(subscriber.unsubscribe(channel))),
    async persist(command) {
      for (; ; await sleep(RECONNECT_MS)) {
        try {
          return await command();
        } catch (error) {
          if (!isOpen || !PASSING_REFUSAL.test(reasonOf(error))) throw refusalError(address, error);
        }
      }
    },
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

/** Whether an ACL stands in the way, which no wait will change. */
export function isForbidden(error: unknown): boolean {
  return /NOPERM|ACL failure|user executing the script/.test(reasonOf(error));
}

/** A transaction that was refused has the reason in the error of one of its commands. */
export function reasonOf(error: unknown): string {
  return messageOf((error as { previousErrors?: unknown[] } | null)?.previousErrors?.[0] ?? error);
}

export function refusalError(address: string, cause: unknown): UserError {
  return new UserError(
    `Redis at ${address} refuses a command: ${reasonOf(cause)}`,
    isForbidden(cause)
      ? "Give its user the keys ~loreley:* and the commands +@all -@dangerous."
      : "Mend that on the server, then start again. Every reported result is kept.",
    "queue-failed",
  );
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
