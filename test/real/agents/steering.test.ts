import { expect, it } from "vitest";
import { SHRINKING, shrinkingRepository } from "../../agents/project";
import { notes } from "../../fleet/harness";

const command = `cat > "$HOME/prompt"; case $LORELEY_JOB in
  0) echo short > src/a.txt; echo Shorten a ;;
  1) echo b > src/b.txt; echo Shorten b ;;
  *) echo more > src/$LORELEY_JOB.txt; echo Add more ;;
  esac`;
const config = { ...SHRINKING.config, agents: [{ type: "command", command }], archive: { warmupJobs: 2 } };

it("the user reads the notebook, and strikes out, bans, continues and pins", { timeout: 300_000 }, async () => {
  const repo = shrinkingRepository({});
  const callsUpTo = async (agentCalls) => {
    repo.configure({ ...config, budget: { agentCalls } });
    await repo.loreley("run", "--processes", "1");
    return (await repo.json("notebook")).filter(({ idea }) => idea === "Add more");
  };
  const bestBytes = async () => (await repo.json("status")).best.objectives.bytes;
  await callsUpTo(2);
  expect((await repo.loreley("notebook")).stdout).toMatch(/0 +Shorten a +src\/a.txt:1 +bytes -45.7%/);
  const [a, b] = await repo.json("notebook");

  const { commit: both } = await repo.json("ban", "best");
  expect(await bestBytes()).toBe(19);
  await repo.json("ban", both, "--undo");
  await repo.json("strike", "0");
  expect(await bestBytes()).toBe(24);
  expect((await repo.loreley("edits")).stdout).toMatch(/^0 +struck out /m);
  expect((await repo.loreley("pin", a.commit)).stderr).toContain("is ruled out");
  expect((await repo.loreley("strike", "2")).stderr).toContain("has made no edit");
  await callsUpTo(3);
  expect(notes(repo, "prompt").join("\n")).toContain("in any form:\n- #0 Shorten a");
  await repo.json("strike", "0", "--undo");
  expect(await bestBytes()).toBe(8);

  await repo.json("continue", b.commit);
  const [worst, ...continued] = await callsUpTo(7);
  expect(continued.map(({ base }) => base)).toEqual(Array(4).fill(b.commit));
  await repo.json("pin", worst.commit);
  expect((await callsUpTo(9)).at(-1).base).toBe(worst.commit);
});
