import { homedir } from "node:os";
import { expect, test } from "vitest";
import { maskOf } from "../../src/agents";
import { findSecretVariables } from "../../src/host";
import { withoutPrivatePaths } from "../../src/views/report/private-paths";
import { makeRepository } from "../support/repository";

const raising = (agent, evaluator = {}, agentCalls = 1) => ({
  goal: "Raise s.",
  objectives: [{ name: "s", direction: "max" }],
  evaluator: { command: "echo METRIC s=$(cat n)", ...evaluator },
  agents: [{ type: "command", command: agent }],
  budget: { agentCalls, jobs: agentCalls },
});

test("a secret is known by its name or by its value, and look-alikes are left alone", () => {
  const names =
    "GITHUB_TOKEN NPM_TOKEN AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN PGPASSWORD MYSQL_PWD npm_config__authToken STRIPE_KEY";
  const secrets = {
    ...Object.fromEntries(names.split(" ").map((name) => [name, "made-up-value-of-some-length"])),
    DATABASE_URL: "postgres://app:made-up@db/app",
    MINE: `ghp_${"a".repeat(36)}`,
  };
  const others = {
    PWD: "/srv/project",
    TOKENIZERS_PARALLELISM: "false",
    MAX_TOKENS: "100000",
    SORT_KEY: "id",
    TOKEN_FILE: "/run/token",
    GIT_CONFIG_KEY_0: "core.someLongSettingName",
    GIT_AUTHOR_NAME: "Somebody",
    REDIS_URL: "redis://cache:6379/0",
  };
  expect(findSecretVariables({ ...secrets, ...others })).toEqual(Object.keys(secrets));
});

test("a secret is masked as programs print it, and an ordinary word is not", () => {
  const env = { A: 'made/up"value', URL: "redis://:made-up-password@cache", PGPASSWORD: "postgres" };
  const printed = [
    JSON.stringify(env.A),
    encodeURIComponent(env.A),
    btoa(`${env.A}\n`),
    "made-up-password",
    "postgres",
  ];
  expect(printed.map(maskOf(Object.keys(env), env))).toEqual(['"[A]"', "[A]", "[A]Qo=", "[URL]", "postgres"]);
});

test("secrets reach no evaluator, prompt or commit, unless the repository holds the value already", async () => {
  const agent = `cat > /dev/null; echo $((LORELEY_JOB + 2)) > n; case $LORELEY_JOB in
    0) printf '\\000%s' "$GITHUB_TOKEN" > cache.bin ;;
    1) echo "$SERVICE" > settings.txt ;;
    2) touch "$LORELEY_TOKEN" ;;
    3) echo "$DB_PASSWORD" > more.txt ;;
    4) echo 0 > n ;; esac`;
  const check = 'echo "[$GITHUB_TOKEN] $SERVICE"; [ "$(cat n)" != 0 ]';
  const repo = makeRepository(
    { n: "1\n", "compose.txt": "for-local-use\n" },
    raising(agent, { check, passEnv: ["SERVICE"] }, 5),
  );
  const env = {
    GITHUB_TOKEN: "made-up-1",
    SERVICE: "made-up-2",
    LORELEY_TOKEN: "made-up-3",
    DB_PASSWORD: "for-local-use",
  };
  expect(await repo.start(["run", "--processes", "1"], { env }).exited).toMatchObject({ code: 0 });
  const jobs = await repo.json("jobs");
  expect(jobs.map(({ reason }) => reason)).toEqual([
    "out-of-scope",
    "out-of-scope",
    "out-of-scope",
    null,
    "check-failed",
  ]);
  expect(repo.read(".loreley/default/logs/job-4.prompt.md")).toContain("[] [SERVICE]");
  expect(JSON.stringify(jobs) + repo.git("log", "--all", "--patch", "--text")).not.toContain("made-up");
});

test("a change with a huge diff fails its job, and the run goes on", async () => {
  const repo = makeRepository({ n: "1\n", "big.txt": `${"x".repeat(2 ** 20)}\n`.repeat(65) }, raising("rm big.txt"));
  await repo.json("run", "--processes", "1");
  expect(await repo.json("jobs")).toMatchObject([
    { reason: "out-of-scope", detail: expect.stringContaining("64 MiB") },
  ]);
});

test("a report spells no private folder", () => {
  const workspace = { top: "/srv/a_[b]/repo", dir: "/srv/a_[b]/repo/app", prefix: "app/" };
  const paths = {
    "/srv/a_[b]/repo/app/bench.js": "./bench.js",
    "/srv/a\\_\\[b\\]/repo/data": "../data",
    [`${homedir()}/venv/bin/python`]: "~/venv/bin/python",
    "at /var/x/loreley-12-34-56-0123abcd/0/worktree/app/a.js:3": "at ../app/a.js:3",
    "C:\\\\Users\\\\me\\\\data": "~\\\\data",
    "at file:///srv/a_[b]/repo/app/a.mjs:3": "at file://./a.mjs:3",
    "cc -I/home/me/include": "cc -I~/include",
    "/usr/bin/env src/home/page.js": "/usr/bin/env src/home/page.js",
  };
  expect(Object.keys(paths).map((text) => withoutPrivatePaths(text, workspace))).toEqual(Object.values(paths));
});
