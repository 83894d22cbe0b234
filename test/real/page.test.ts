import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serve } from "../server/serve";
import { makeRepository, TUNING } from "../support/repository";
import { findProgram } from "./editor/support/code-server";

const MARKUP = "</script><!--<script><img src=x id=injected>";
const SECRET = "s3cret-0f-the-deploy";
const EDITOR_ACTIONS = /^(Open Diff|Verify|Shrink|Create Branch|Apply|Copy Hash|Show Log|Export CSV|Extend Budget)$/;

let browser: Browser;
beforeAll(async () => {
  const executablePath = findProgram("chromium");
  if (!executablePath) throw new Error("chromium is not installed. Run .ci/install-editor.");
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"];
  browser = await chromium.launch({ executablePath, args });
});
afterAll(() => browser?.close());

async function open(url: string, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  onTestFinished(() => page.close());
  const [errors, requests]: string[][] = [[], []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  const text = (selector: string) => expect.poll(() => page.locator(selector).innerText(), { timeout: 30_000 });
  const actions = () => page.getByText(EDITOR_ACTIONS).allInnerTexts();
  const screenshots = async (name: string) => {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
      await page.screenshot({ path: `.cache/page/${name}-${colorScheme}.png`, fullPage: true });
    }
  };
  return { page, errors, requests, text, actions, screenshots };
}

/** The agent and the evaluator write markup, private paths and a secret wherever they can. Its third edit fails. */
function agentRepository() {
  const repo = makeRepository({
    "src/a.sh": "# The first half.\nA=40\n",
    "src/b.sh": "B=60\n",
    "bench.sh": 'set -e; . src/a.sh; . src/b.sh; echo "METRIC cost=$((A + B))"\n',
  });
  repo.write({
    "../agent.sh": `cat >/dev/null
if mkdir "$1/1" 2>/dev/null; then
  printf '%s\\n' '# The first half.' "A=20 # ${MARKUP} ${SECRET} $1/repo/src" > src/a.sh
  echo "Halve a ${MARKUP}"; echo; echo "See file://$1/repo/src/a.sh and $HOME/notes with ${SECRET}."
elif mkdir "$1/2" 2>/dev/null; then echo B=30 > src/b.sh; echo 'Halve b'
else echo "echo '${MARKUP}' $1/repo/src >&2; exit 1" > src/b.sh; echo 'Break b'
fi`,
  });
  repo.configure({
    goal: `Lower the cost ${MARKUP}`,
    objectives: [{ name: "cost", direction: "min" }],
    evaluator: { command: "sh bench.sh", profile: false },
    editable: ["src/**"],
    agents: [{ type: "command", command: `sh ${repo.outside}/agent.sh ${repo.outside}` }],
    budget: { agentCalls: 3 },
  });
  return repo;
}

test("one file shows the verdict, the checks and the diff offline, as text and with nothing private", async () => {
  const repo = agentRepository();
  expect((await repo.loreley("report", "--html", "early.html")).code).not.toBe(0);
  await repo.json("run", "--processes", "1");
  const { verification } = await repo.json("finish");
  const unwritable = await repo.loreley("report", "--html", "no/such/folder.html", "--json");
  expect(JSON.parse(unwritable.stdout).error.code).toBe("cannot-write");

  const written = await repo.start(["report", "--html", "a.html", "--json"], { env: { DEPLOY_TOKEN: SECRET } }).exited;
  expect(JSON.parse(written.stdout)).toEqual({
    html: repo.path("a.html"),
    commit: verification.commit,
    verdict: "improved",
  });
  for (const leak of [SECRET, repo.outside, `"${hostname()}"`]) expect(repo.read("a.html")).not.toContain(leak);

  const url = pathToFileURL(repo.path("a.html")).href;
  const { page, errors, requests, text, actions, screenshots } = await open(url, { offline: true });
  await text("h1").toBe("Verified gain: cost is 50.0% lower than the baseline");
  await text("#proposal").toMatch(/verified gain.*shrunk from.*2 files.*was replaced/s);
  expect(await page.locator(".diff-line.added code").allInnerTexts()).toEqual([
    `A=20 # ${MARKUP} [DEPLOY_TOKEN] ./src`,
    "B=30",
  ]);
  expect(await page.locator("#proposal .checks strong").allInnerTexts()).toHaveLength(verification.checks.length);
  expect(await actions()).toEqual([]);
  await screenshots("file");

  await page.locator("#proposal .link").click();
  await text("#detail").toContain("Checks");
  expect(await page.evaluate("scrollY")).toBeGreaterThan(0);
  await page.locator("#job-0").click();
  await text("#detail").toContain("See file://./src/a.sh and ~/notes with [DEPLOY_TOKEN].");
  await page.locator(".row.failed").first().click();
  await text("#detail").toContain(`${MARKUP} ./src`);
  expect(await actions()).toEqual([]);
  expect(await page.locator("#injected").count()).toBe(0);
  expect({ errors, requests }).toEqual({ errors: [], requests: [url] });

  // Any commit can be shown, whatever kind of files it changes.
  repo.git("mv", "src/b.sh", "src/*.sh");
  repo.git("rm", "--quiet", "src/a.sh");
  repo.commit({ "logo.bin": "\0\x01", "z-long": "line\n".repeat(6000), "z-wide": "x".repeat(600_000) }, "Odd files");
  await repo.json("report", "HEAD", "--html", "odd.html");
  await page.goto(pathToFileURL(repo.path("odd.html")).href);
  await text("#proposal header").toMatch(/Odd files\s+not verified/);
  expect(await page.locator(".patch :is(summary, p)").allTextContents()).toEqual([
    ...["logo.binnew", "A binary file.", "src/b.sh → src/*.sh", "src/a.shdeleted−2"],
    ...["z-longnew+6,000", expect.stringMatching(/^Left out: 1,?004 more lines/)],
    ...["z-widenew", "Left out: the change is too large."],
  ]);

  // The server shows an experiment without genes, too.
  const server = await serve(repo, { env: { DEPLOY_TOKEN: SECRET } });
  const password = readFileSync(server.tokenFile, "utf8").trim();
  const live = await open(`${server.url}/dashboard`, { httpCredentials: { username: "", password } });
  await live.text("#proposal").toContain(`A=20 # ${MARKUP} [DEPLOY_TOKEN] ./src`);
  expect(live.errors).toEqual([]);
});

test("the server shows a run as it goes, to those who have the token", async () => {
  const repo = makeRepository(TUNING.files, TUNING.config);
  repo.configure({ ...TUNING.config, name: "second" }, "second.loreley.json");
  const server = await serve(repo);
  const password = readFileSync(server.tokenFile, "utf8").trim();
  const basic = (word: string) => ({ authorization: `Basic ${btoa(`me:${word}`)}` });
  const statusOf = async (path: string, headers) => (await server.get(path, headers)).status;
  for (const path of ["/dashboard", "/dashboard/events", "/dashboard/jobs/0"]) {
    expect(await statusOf(path, { authorization: "" })).toBe(401);
    expect(await statusOf(path, basic("wrong"))).toBe(401);
    expect(await statusOf(path, { ...basic(password), origin: "http://127.0.0.1:1" })).toBe(403);
  }
  expect(await statusOf("/dashboard/jobs/0", basic(password))).toBe(404);
  expect(await statusOf("/dashboard?experiment=none", basic(password))).toBe(404);
  expect(await statusOf("/arms", basic(password))).toBe(401);
  expect((await server.post("/ga/evolve", {}, basic(password))).status).toBe(401);

  const { page, errors, text, actions, screenshots } = await open(`${server.url}/dashboard`, {
    httpCredentials: { username: "me", password },
  });
  await text("#notice").toContain("“default” has not run yet");
  await repo.json("run", "--processes", "1");
  await text("#headline").toContain("12 of 12 jobs");
  await text("#proposal").toMatch(/not verified.*params\.env/s);
  await page.locator("#job-3").click();
  await text("#detail h2").toBe("Job 3");
  await repo.json("verify", "best");
  await text("#proposal").toMatch(/verified (gain|trade-off).*Checks/s);
  await text("#detail h2").toBe("Job 3");
  expect(await actions()).toEqual([]);
  await screenshots("live");

  await page.getByRole("link", { name: "second" }).click();
  await text("#notice").toContain("“second” has not run yet");
  expect(errors).toEqual([]);
  expect((await server.kill("SIGTERM")).code).toBe(0);
  await text("#masthead").toContain("The connection to the server is lost");
});
