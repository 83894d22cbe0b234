import { call } from "../support/http";
import { until } from "../support/repository";

/** Starts `loreley serve` on a free port of loopback. It ends with the test. */
export async function serve(repo, { args = [], env = {} } = {}) {
  const started = repo.start(["serve", "--port", "0", "--processes", "1", ...args], { env });
  await until(() => {
    if (started.child.exitCode !== null) throw new Error(`The server has ended:\n${started.output.stderr}`);
    return started.output.stdout.endsWith("\n");
  });
  const url = started.output.stdout.trim();
  return {
    ...started,
    url,
    get: (path, headers?) => call(url + path, "GET", undefined, headers),
    post: (path, body?, headers?) => call(url + path, "POST", body, headers),
    kill(signal = "SIGKILL") {
      started.child.kill(signal);
      return started.exited;
    },
  };
}
