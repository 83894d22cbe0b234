import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A Redis of its own on loopback, which stores nothing. With `tls`, {cert, key}, it speaks only TLS. */
export async function startRedis({ password = "", tls = null } = {}) {
  const port = await freePort();
  const listening = tls
    ? [
        "--port",
        0,
        "--tls-port",
        port,
        "--tls-cert-file",
        tls.cert,
        "--tls-key-file",
        tls.key,
        "--tls-auth-clients",
        "no",
      ]
    : ["--port", port];
  const args = [...listening, "--bind", "127.0.0.1", "--save", "", "--requirepass", password].map(String);
  let child = null;
  const redis = {
    url: `redis${tls ? "s" : ""}://${password && `:${encodeURIComponent(password)}@`}127.0.0.1:${port}`,
    port,
    start: () =>
      new Promise((resolve, reject) => {
        let output = "";
        child = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
        child.on("error", reject).on("exit", () => reject(new Error(`redis-server ended:\n${output}`)));
        child.stdout.on("data", (text) => {
          output += text;
          if (output.includes("Ready to accept connections")) resolve(redis);
        });
      }),
    async kill() {
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
    async ask(use) {
      const client = new Redis(redis.url);
      return use(client).finally(() => client.disconnect());
    },
  };
  return redis.start();
}
