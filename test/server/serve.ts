import { readFileSync } from "node:fs";
import { call } from "../support/http";
import { until } from "../support/repository";

/** Starts `loreley serve` on a free port of loopback. Calls carry the token that it made, if it made one. */
export async function serve(repo, { args = [], env = {} } = {}) {
  const started = repo.start(["serve", "--port", "0", "--processes", "1", ...args], { env });
  await until(() => {
    if (started.child.exitCode !== null) throw new Error(`The server has ended:\n${started.output.stderr}`);
    return started.output.stdout.endsWith("\n");
  });
  const url = started.output.stdout.trim();
  const tokenFile = env.LORELEY_TOKEN ? null : await until(() => /token in (.*)\.\n/.exec(started.output.stderr)?.[1]);
  const own = tokenFile ? { authorization: `Bearer ${readFileSync(tokenFile, "utf8").trim()}` } : {};
  return {
    ...started,
    url,
    tokenFile,
    get: (path, headers?) => call(url + path, "GET", undefined, { ...own, ...headers }),
    post: (path, body?, headers?) => call(url + path, "POST", body, { ...own, ...headers }),
    kill(signal = "SIGKILL") {
      started.child.kill(signal);
      return started.exited;
    },
  };
}
