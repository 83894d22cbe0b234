import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { Client } from "pg";
import { until } from "../../support/repository";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const PASSWORD = "throwaway-password";

/** A server of its own on loopback, in a folder that `stop` removes. With `tls` it takes no other connection. */
export async function startPostgres({ tls = false } = {}) {
  const bin = findPrograms();
  const dir = mkdtempSync(join(tmpdir(), "loreley-postgres-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : null;
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir, env: { LC_ALL: "C" } };
  writeFileSync(join(dir, "password"), PASSWORD, { mode: 0o644 });
  const setUp = ["--pgdata=data", "--username=tester", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"];
  execFileSync(join(bin, "initdb"), setUp, { ...options, stdio: "pipe" });

  if (tls) {
    const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=database.example"];
    execFileSync("openssl", [...request, "-keyout", "data/server.key", "-out", "data/server.crt"], {
      ...options,
      stdio: "pipe",
    });
    writeFileSync(join(dir, "data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
  }

  const port = await freePort();
  const flags = ["-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", "", "-F", ...(tls ? ["-l"] : [])];
  const server = spawn(join(bin, "postgres"), flags, { ...options, stdio: "ignore" });
  const exited = once(server, "exit");
  const url = `postgres://tester:${PASSWORD}@127.0.0.1:${port}/postgres`;
  const client = await until(() => {
    if (server.exitCode !== null) throw new Error(`PostgreSQL exited with code ${server.exitCode}`);
    const attempt = new Client({ connectionString: url, ssl: tls && { rejectUnauthorized: false } });
    return attempt.connect().then(
      () => attempt,
      () => null,
    );
  });
  return {
    url,
    password: PASSWORD,
    certificate: join(dir, "data/server.crt"),
    psqlConnects: (to) => spawnSync(join(bin, "psql"), ["--no-psqlrc", "--command=SELECT 1", to]).status === 0,
    query: async (text, values?) => (await client.query(text, values)).rows,
    async stop() {
      await client.end();
      server.kill("SIGQUIT");
      await exited;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

function findPrograms() {
  const debian = existsSync(DEBIAN_FOLDER)
    ? readdirSync(DEBIAN_FOLDER).map((version) => join(DEBIAN_FOLDER, version, "bin"))
    : [];
  const bin = [...debian, ...process.env.PATH.split(delimiter)].find((dir) => existsSync(join(dir, "initdb")));
  if (!bin) throw new Error("PostgreSQL is not installed. On Debian: apt-get install postgresql");
  return bin;
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}
