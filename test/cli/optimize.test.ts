import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/optimize";

test("optimize ends in a branch with one commit for each edit, and a second call repeats no step", async () => {
  const { repo, call } = project();
  const result = await repo.json(...call, "--yes");
  expect(result).toMatchObject({ verdict: "improved", commit: repo.git("rev-parse", result.branch) });
  const range = `main..${result.branch}`;
  expect(repo.git("log", "--reverse", "--format=%an: %s", "--name-only", range).split(/\n+/)).toEqual([
    "Ada: Halve a",
    "src/a.sh",
    "Ada: Halve b",
    "src/b.sh",
  ]);
  const messages = repo.git("log", "--format=%b", range).replace(/\s+/g, " ");
  expect(messages).toMatch(/One pass is enough. Measured effect: cost -30.0%. Verified.*cost -50.0%.*cost -20.0%/);
  expect(messages).not.toMatch(/#1|@team|job \d|Dropped/);
  expect(readFileSync(result.report, "utf8")).toMatch(/^# Halve both costs\n\nBoth halves.*Measured on/s);
  expect(readFileSync(result.report, "utf8")).toMatch(
    new RegExp(`Verified gain.*this change, \`${result.commit}`, "s"),
  );
  expect(readFileSync(result.report, "utf8")).toContain("| Halve b | -30.0% | +1 -1 |");
  expect(repo.git("status", "--porcelain")).toBe("?? loreley.json");

  const again = await repo.loreley(...call, "--json");
  expect([JSON.parse(again.stdout), again.stderr]).toEqual([result, "== Proving the best candidate\n"]);
  const other = await repo.loreley("optimize", "sh other.sh", "--yes");
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining("another benchmark") });
  const challenged = await repo.loreley(...call, "--challenger-command", "true");
  expect(challenged).toMatchObject({ code: 2, stderr: expect.stringContaining("another challenger") });
  expect(await repo.json("verify", `${result.branch}~1`)).toMatchObject([{ verdict: "improved" }]);
});

test("with few calls each agent starts from the gains of the last, however many processes there are", async () => {
  const { repo, flags } = project();
  repo.write({ "../agent.sh": 'cat >/dev/null; . src/a.sh; echo "A=$((A - 5))" > src/a.sh; echo "Take 5 off $A"' });
  await repo.json("optimize", "sh bench.sh", ...flags, "--processes", "4", "--calls", "5", "--yes");
  const edits = await repo.json("edits");
  expect(edits.map(({ title }) => title)).toEqual([40, 35, 30, 25, 20].map((cost) => `Take 5 off ${cost}`));
});

test("edits that cannot be taken apart are committed under the description of what is left", async () => {
  const { repo, flags } = project();
  const call = ["optimize", "sh bench.sh", ...flags, "--calls", "6"];
  const agent = `cat >/dev/null
[ $LORELEY_PASS != describe ] || { echo call >> "$1/described"; printf 'Cut the cost of a\\n\\nIt is done once.\\n'; exit; }
. src/a.sh; echo "A=$((A / 2))" > src/a.sh; printf "C=1\\n# was $A\\n" > src/c.sh
printf "Halve a from $A\\n\\nAlso notes it in c.\\n"
`;
  repo.write({ "../agent.sh": agent });
  const result = await repo.json(...call, "--yes");
  expect(repo.git("log", "--format=%B", `main..${result.branch}`)).toMatch(
    /^Cut the cost of a\n\nIt is done once\.\n\nVerified: cost -40\.0%/,
  );
  expect(readFileSync(result.report, "utf8")).not.toContain("notes it in c");
  expect(await repo.json(...call)).toMatchObject({ subjects: ["Cut the cost of a"] });
  expect(repo.read("../described")).toBe("call\n");
});

test("where only some edits share a commit, it is described from its own diff", async () => {
  const { repo, flags } = project();
  const agent = `prompt=$(cat)
if [ $LORELEY_PASS = describe ]; then
  printf 'Change%s\\n\\nIt is less work.\\n' "$(echo "$prompt" | sed -n 's|^+++ b/src/| |p' | tr -d '\\n')"; exit
fi
. src/a.sh
if [ $A = 10 ]; then echo B=30 > src/b.sh; echo "Halve b"; exit; fi
echo "A=$((A / 2))" > src/a.sh; printf "C=1\\n# was $A\\n" > src/c.sh; echo "Halve a from $A"
`;
  repo.write({ "../agent.sh": agent });
  const result = await repo.json("optimize", "sh bench.sh", ...flags, "--calls", "3", "--yes");
  expect(result.subjects).toEqual(["Change a.sh", "Halve b"]);
  expect(readFileSync(result.report, "utf8")).toMatch(/^# Change a\.sh b\.sh\n/);
});
