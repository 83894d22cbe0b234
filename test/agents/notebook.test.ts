import { expect, it } from "vitest";
import { notes } from "../fleet/harness";
import { shrinkingRepository } from "./project";

it("later agents read the error that failed a check, and what an agent tried and undid", async () => {
  const command = `case $LORELEY_PASS$LORELEY_JOB in
    edit0) echo "null.size" > src/check.js; echo Drop the guard; echo "Dropped: none" ;;
    edit1) printf 'Try shorter words\\n\\nAll are short already.\\n**Dropped:** digits, which measured +4%%\\n' ;;
    edit2) cat > "$HOME/prompt" ;;
    esac`;
  const repo = shrinkingRepository(
    {
      evaluator: { check: "node src/check.js", command: "sh bench.sh", profile: false, selfCheck: false },
      editable: ["src", "src/check.js"],
      agents: [{ type: "command", command }],
      maxUnfinishedJobs: 1,
      budget: { agentCalls: 3 },
    },
    { "src/check.js": "\n" },
  );
  await repo.loreley("run", "--processes", "1");
  const entries = notes(repo, "prompt").filter((line) => line.startsWith("- #"));
  expect(entries).toEqual([
    "- #1 Try shorter words: no-change: All are short already.; tried and dropped: digits, which measured +4%",
    expect.stringMatching(/^- #0 Drop the guard .*exited with code 1.*TypeError: Cannot read properties of null/),
  ]);
  expect(entries[1]).not.toMatch(/node:internal|worktree|dropped/);
});
