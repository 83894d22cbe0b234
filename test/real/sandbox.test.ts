import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openCheckout } from "../evaluation/open";
import { makeRepository, until } from "../support/repository";

/** Gives what a check in a sandboxed checkout fails with, or null. */
async function confined(check, { sandbox = true, repo = makeRepository({ a: "" }), ...more } = {}) {
  const { checkout, head } = await openCheckout(repo, { check, sandbox, ...more });
  return ((await checkout.moveTo(head)) ?? (await checkout.check()))?.detail ?? null;
}

async function listen(...address) {
  const server = createServer((_, response) => response.end("hello"));
  await new Promise((resolve) => server.listen(...address, resolve));
  onTestFinished(() => void server.close());
  return server.address();
}

const get = (options) => `node -e 'require("http").get(${JSON.stringify(options)}, (reply) => reply.resume())'`;

test("a command writes in its checkout and its temporary folder, and nowhere else", async () => {
  const repo = makeRepository({ a: "" });
  repo.write({ "../home/old/file": "" });
  expect(
    await confined(
      'echo > b && echo > "$TMPDIR/c" && mkdir "$XDG_RUNTIME_DIR/locks" && git status && cat "$LORELEY_WORKSPACE/a"',
      { repo },
    ),
  ).toBeNull();
  for (const folder of [repo.dir, repo.path(".git"), join(repo.env.HOME, "old"), repo.temp]) {
    expect(await confined(`echo > "${folder}/left"`, { repo })).toContain('"evaluator.sandbox.write"');
    expect(existsSync(join(folder, "left"))).toBe(false);
  }
  expect(await confined("mkdir ~/.new && cp ~/old/file ~/.new", { repo })).toBeNull();
  expect(readdirSync(repo.env.HOME)).toEqual(["old"]);
  expect(await confined("echo > ~/cache/left", { repo, sandbox: { write: ["~/cache"] } })).toBeNull();
  expect(readdirSync(join(repo.env.HOME, "cache"))).toEqual(["left"]);
});

test("nothing in the temporary folder lasts from one run to the next, and the meters still work", async () => {
  const command =
    'test ! -e "$TMPDIR/a" && test ! -e /dev/shm/a && touch "$TMPDIR/a" /dev/shm/a && echo METRIC n=1 > "$LORELEY_RESULT"';
  const evaluator = { command, sandbox: true, repeats: 2 };
  const { checkout, head } = await openCheckout(makeRepository({ a: "" }), evaluator, { objective: "peak_rss_mb" });
  await checkout.moveTo(head);
  expect((await checkout.measure()).measurement.metrics).toMatchObject({ n: 1, peak_rss_mb: expect.any(Number) });
});

test("logins are hidden, unless the config shows them", async () => {
  const repo = makeRepository({ a: "" });
  mkdirSync(join(repo.env.HOME, ".ssh"));
  const files = { ".ssh/key": "made up", ".npmrc": "_authToken=made up", ".gitconfig": "[user]\nname = A" };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(repo.env.HOME, path), text);
  expect(await confined("cat ~/.ssh/key", { repo })).toContain('"evaluator.sandbox.read"');
  symlinkSync(".ssh", join(repo.env.HOME, "link"));
  expect(await confined("ls ~/link/ && ! cat ~/link/key", { repo })).toBeNull();
  expect(await confined("! grep made ~/.npmrc && grep name ~/.gitconfig", { repo })).toBeNull();
  expect(await confined("grep made ~/.ssh/key", { repo, sandbox: { read: ["~/.ssh/key"] } })).toBeNull();
});

test("only the set-up reaches a server outside, and a command has a loopback of its own", async () => {
  const repo = makeRepository({ a: "" });
  const { port } = await listen(0, "127.0.0.1");
  const [byPort, bySocket] = [
    get({ host: "127.0.0.1", port }),
    get({ socketPath: await listen(join(repo.outside, "s")) }),
  ];
  expect(await confined(byPort, { setup: byPort })).toMatch(/^The check.*"evaluator.sandbox.network"/s);
  expect(await confined(bySocket)).toMatch(/^The check/);
  expect(await confined(`${byPort} && ${bySocket}`, { sandbox: { network: true } })).toBeNull();
  const own = `require("http").createServer(() => process.exit(0)).listen(${port}, () => fetch("http://127.0.0.1:${port}"))`;
  expect(await confined(`node -e '${own}'`)).toBeNull();
});

test("what the set-up leaves running lives on, and a timeout ends a command", async () => {
  const setup = "(while :; do [ -e ask ] && touch answer; sleep 0.05; done) >/dev/null 2>&1 &";
  expect(await confined("touch ask; until [ -e answer ]; do sleep 0.05; done", { setup })).toBeNull();
  expect(await confined("sleep 100", { timeoutSeconds: 1 })).toContain("was killed");
});

const WITH_AGENT = {
  objectives: [{ name: "n", direction: "max" }],
  evaluator: { command: ". ./code.sh; echo METRIC n=$N", sandbox: undefined },
  agents: [{ type: "command", command: `echo 'echo 2 > "$HOME/state" || exit 1; N=2' > code.sh` }],
  editable: ["code.sh"],
  budget: { jobs: 1 },
};

test("with agents it is on by default", async () => {
  const repo = makeRepository({ "code.sh": "N=1\n" }, WITH_AGENT);
  await repo.loreley("run");
  const [job] = await repo.json("jobs");
  expect(JSON.stringify(job)).toContain("evaluator.sandbox.write");
  expect(readdirSync(repo.env.HOME)).not.toContain("state");
  await until(() => readdirSync(repo.temp).every((name) => !/^loreley-\d/.test(name)));
});

test.for([
  [
    "is not allowed",
    'echo "bwrap: No permissions to create new namespace" >&2; exit 1',
    /No permissions.*user namespaces/s,
  ],
  ["confines nothing", 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"', /let a command write outside/],
])("a start is refused when bubblewrap %s", async ([, script, message]) => {
  const repo = makeRepository({ "code.sh": "N=1\n" }, WITH_AGENT);
  writeFileSync(join(repo.outside, "bin/bwrap"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const { error } = JSON.parse((await repo.loreley("run", "--json")).stdout);
  expect(error).toMatchObject({ code: "no-sandbox", remedy: expect.stringContaining('"sandbox": false') });
  expect(`${error.message} ${error.remedy}`).toMatch(message);
});
