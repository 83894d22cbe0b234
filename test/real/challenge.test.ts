import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedModel } from "../agents/project";
import { doubling, doublingRepository, SAMPLE, scriptedAgent } from "../proof/doubling";
import { sideCommit } from "../proof/project";

const faulty = (cost) => doubling(cost, { body: '[ "$1" = 2 ] && echo 4 || echo 0' });
const WRONG = faulty(1);
const MANIFEST = JSON.stringify({ probe: "sh loreley-challenge/probe.sh" });
const challenger = { type: "command", command: 'sh "$HOME/challenger.sh"' };

/** Its prompts are kept in $HOME/prompts. What it says must decide nothing. */
function scriptChallenger(repo, probe) {
  const home = repo.env.HOME;
  writeFileSync(join(home, "probe.sh"), probe);
  const script = `cat >> ~/prompts; cp ~/probe.sh loreley-challenge; echo '${MANIFEST}' > loreley-challenge/challenge.json; echo It is wrong.`;
  writeFileSync(join(home, "challenger.sh"), script);
  return () => readFileSync(join(home, "prompts"), "utf8");
}

const probeOf = async (repo, commit) => {
  const [{ verdict, checks }] = JSON.parse((await repo.loreley("verify", commit, "--json")).stdout);
  return { verdict, ...checks.find(({ name }) => name === "probe") };
};

test("a refuted edit leaves the search, its probe becomes a gate, and the other edit keeps its gain", async () => {
  const repo = doublingRepository({
    challenger,
    archive: { warmupJobs: 2 },
    maxUnfinishedJobs: 1,
    budget: { agentCalls: 5 },
  });
  const alsoWrong = doubling(2, { body: '[ "$1" = 2 ] && echo 4 || echo 1' });
  scriptedAgent(repo, [WRONG, { "src/extra.sh": "EXTRA=10\n" }, ...Array(8).fill(alsoWrong)]);
  const prompts = scriptChallenger(repo, SAMPLE);
  const { best, passedOver, spend } = await repo.json("run");
  expect(best).toMatchObject({ ordinal: 1 });
  expect(passedOver).toMatchObject([{ ordinal: 0, check: "probe" }]);
  expect(spend.agentCalls).toBe(5);
  const jobs = await repo.json("jobs");
  expect(jobs[2]).toMatchObject({ operator: "challenge", state: "succeeded" });
  expect(jobs[2].summary).toMatch(/refutes it.*Line 1 differs.*At fault: the edit of job 0/s);
  expect(jobs[3]).toMatchObject({
    operator: "mend",
    reason: "output-differs",
    detail: expect.stringContaining("challenger's probe"),
  });
  expect(prompts().match(/one task: refute it/g)).toHaveLength(1);
  expect(prompts()).toContain("You have about 10 min");
  expect(prompts()).toMatch(/Its authors said this.*\n`+\nEdit 0, as told\.\n`/);
  expect((await repo.loreley("jobs")).stdout).toContain("Challenge job 0");
  expect(await repo.json("edits")).toMatchObject([{ refuted: true }, { refuted: false, inBest: true }]);
  for (const command of ["status", "report"]) expect((await repo.loreley(command)).code).toBe(0);

  repo.configure({ ...JSON.parse(repo.read("loreley.json")), challenger: false });
  expect((await repo.json("status")).passedOver).toEqual([]);
});

test("a refuted leader is mended in place, and its edits combine again, but never without the mend", async () => {
  const repo = doublingRepository({ archive: { warmupJobs: 1 }, maxUnfinishedJobs: 1, budget: { agentCalls: 2 } });
  scriptedAgent(repo, [faulty(50), { "src/extra.sh": "EXTRA=10\n" }, ...Array(6).fill(doubling(55))]);
  scriptChallenger(repo, SAMPLE);
  const before = await repo.json("run");
  repo.configure({ ...JSON.parse(repo.read("loreley.json")), challenger, budget: { agentCalls: 3 } });
  expect(await probeOf(repo, "best")).toMatchObject({ result: "failed" });

  const { best } = await repo.json("run");
  const jobs = await repo.json("jobs");
  const mend = jobs.find(({ operator }) => operator === "mend");
  expect(mend).toMatchObject({ base: before.best.commit, commit: best.commit, edits: [0, 1, mend.ordinal] });
  expect(best.objectives.cost).toBe(65);
  // The mend costs 5, so the search would like to leave it out.
  expect(jobs.filter(({ reason }) => reason === "output-differs")).toEqual([]);
  expect((await repo.json("edits")).map(({ refuted }) => refuted)).toEqual([false, false, false]);
  const { prompt } = await repo.json("logs", String(mend.ordinal));
  expect(prompt).toMatch(/Line 1 differs.*probe\.sh:\n.*LORELEY_INPUT_SEED \+ n.*### #0/s);
});

// One subject: the faulty edit is no commit of its own.
const MENDED = {
  verdict: "improved",
  subjects: [expect.any(String)],
  verification: { objectives: { cost: { value: 75 } } },
};

test.each([
  ["hands over the mended gain", [doubling(55)], MENDED],
  ["tries again if the mend fails", [faulty(40), doubling(55)], MENDED],
  ["makes no branch if both attempts fail", [faulty(40), faulty(30)], { verdict: "failed", branch: null }],
])("finish has a gain mended that is refuted after the search, and %s", async (_, mends, expected) => {
  const repo = doublingRepository({ budget: { agentCalls: 1 } });
  scriptedAgent(repo, [faulty(50), ...mends]);
  scriptChallenger(repo, SAMPLE);
  await repo.json("run");
  repo.configure({ ...JSON.parse(repo.read("loreley.json")), challenger });
  expect(await repo.json("finish")).toMatchObject(expected);
  expect(await repo.json("finish")).toMatchObject(expected);
  expect((await repo.json("jobs")).map(({ operator }) => operator)).toEqual(["command", ...mends.map(() => "mend")]);
  expect(await repo.json("status")).toMatchObject({ state: "finished", budget: { agentCalls: 1 } });
});

test("what refutes the shrunk form refutes the whole, and a second fault of an edit leaves the first standing", async () => {
  const repo = doublingRepository({ budget: { agentCalls: 1 } });
  const wrongAt = (cost, ...inputs) =>
    doubling(cost, { body: `case $1 in ${inputs.join("|")}) echo 0 ;; *) echo $(($1 * 2)) ;; esac` });
  scriptedAgent(repo, [{ ...wrongAt(50, 7, 8), "src/extra.sh": "EXTRA=20 # idle\n" }, wrongAt(55, 8), doubling(50)]);
  // Its calls try 6, 7, 8 and so on.
  const counting = 'echo >> ~/calls; echo ". ./src/double.sh; double $((5 + $(wc -l < ~/calls)))" > ~/probe.sh';
  scriptChallenger(repo, "");
  repo.write({ "../home/challenger.sh": `${counting}; ${repo.read("../home/challenger.sh")}` });
  await repo.json("run");
  repo.configure({ ...JSON.parse(repo.read("loreley.json")), challenger });
  const { commit } = await repo.json("finish");
  expect(repo.git("show", `${commit}:src/double.sh`)).toBe(doubling(50)["src/double.sh"].trimEnd());
  // The second mend met both probes, on the root and on itself.
  const [, first, second] = await repo.json("jobs");
  expect(second.base).toBe(first.commit);
  expect((await repo.json("logs", String(second.ordinal))).log.match(/^\$ sh loreley-challenge/gm)).toHaveLength(4);
});

test("verify believes a probe only if it repeats itself and runs the changed code", async () => {
  const repo = doublingRepository({ challenger });
  const [honest, wrong] = [sideCommit(repo, doubling(5)), sideCommit(repo, WRONG)];
  await repo.json("run");
  const prompts = scriptChallenger(repo, "echo hello\n");
  expect(await probeOf(repo, wrong)).toMatchObject({
    result: "not-run",
    detail: expect.stringContaining("does not run that code"),
  });
  expect(prompts()).toContain("Your last attempt does not count");
  scriptChallenger(repo, "cat src/double.sh\n");
  expect(await probeOf(repo, honest)).toMatchObject({ verdict: "improved", result: "not-run" });
  scriptChallenger(repo, SAMPLE);
  // A rate limit is waited out.
  repo.write({ "../home/challenger.sh": `mkdir ~/limited && exit 75; ${repo.read("../home/challenger.sh")}` });
  expect(await probeOf(repo, honest)).toMatchObject({ verdict: "improved", result: "passed" });
  expect(await probeOf(repo, wrong)).toMatchObject({ verdict: "failed", result: "failed" });
});

test("by default the first agent that is no command challenges", async () => {
  const files = { "probe.sh": SAMPLE, "challenge.json": MANIFEST };
  const calls = Object.entries(files).map(([name, content]) => ({
    name: "write_file",
    input: { path: `loreley-challenge/${name}`, content },
  }));
  const model = await scriptedModel(({ turn }) => (calls[turn] ? { call: calls[turn] } : { text: "Done." }));
  const repo = doublingRepository({
    challenger: undefined,
    agents: [{ type: "openai", model: "m", baseUrl: `${model.url}/v1` }],
  });
  const wrong = sideCommit(repo, WRONG);
  await repo.json("run");
  expect(await probeOf(repo, wrong)).toMatchObject({ verdict: "failed", result: "failed" });
});
