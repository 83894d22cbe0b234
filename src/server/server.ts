import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { ServedExperiment, type ServeOptions } from "../api";
import { codeOf, type Experiment, messageOf, UserError } from "../contract";
import { type Access, createGuard, inUrl } from "./access";
import { createApp } from "./app";

/** For a request to arrive. Its answer may take as long as an evolution. */
const REQUEST_TIMEOUT_MS = 30_000;
const KEEP_ALIVE_MS = 65_000;
const MAX_CONNECTIONS = 4096;
/** How long the last requests may take when the server closes. */
const CLOSING_MS = 2000;

export interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}

export async function startServer(
  experiments: readonly Experiment[],
  options: ServeOptions & Access & { readonly port: number },
): Promise<RunningServer> {
  const guard = createGuard(options);
  const served = new Map<string, ServedExperiment>();
  const listener = getRequestListener(createApp(served, guard, options).fetch, {
    // The adapter turns away a request whose Host or path makes no URL.
    errorHandler: () =>
      Response.json({ error: "The URL or Host is not valid.", remedy: "Use this server's URL." }, { status: 400 }),
  });
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  server.maxConnections = MAX_CONNECTIONS;
  const close = async (): Promise<void> => {
    const impatience = setTimeout(() => server.closeAllConnections(), CLOSING_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(impatience);
    await Promise.all([...served.values()].map((experiment) => experiment.close()));
  };
  try {
    for (const experiment of experiments)
      served.set(experiment.config.name, await ServedExperiment.open(experiment, options));
    return { url: `http://${inUrl(options.host)}:${await listen(server, options.host, options.port)}`, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    const cause = codeOf(error) === "EADDRINUSE" ? "another program uses that port" : messageOf(error);
    throw new UserError(
      `Cannot listen on ${inUrl(host)}:${port}: ${cause}.`,
      "Choose another --port (0 picks a free one), or a --host that is this machine's.",
      "cannot-listen",
    );
  });
  return (server.address() as AddressInfo).port;
}
