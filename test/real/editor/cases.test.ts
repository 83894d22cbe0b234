import { expect, test } from "vitest";
import { makeRepository } from "../../support/repository";
import { eventually, useEditor } from "./fixture";

const editor = useEditor();

const BENCHMARK = `. ./p.env
N=$(echo >> "$HOME/runs"; wc -l < "$HOME/runs")
echo "METRIC bench_ms.parse_large=$((4000 / CACHE + N * 7 % 11)) bench_ms.parse_small=$((400 / CACHE + N % 3))"
echo "METRIC bench_ms.print=$((200 + N * 5 % 7)) bench_ms.start_up=$((80 + 20 * CACHE + N % 4))"
`;

test("a case that became slower is named beside the verdict, and each case has its interval", async () => {
  const repo = makeRepository(
    { "p.env": "CACHE=1\n", "bench.sh": BENCHMARK },
    {
      objectives: [{ name: "bench_ms", direction: "min" }],
      evaluator: { command: "sh bench.sh" },
      genes: { "p.env": { CACHE: { type: "choice", values: [1, 8] } } },
      budget: { jobs: 1 },
    },
  );
  await repo.json("run", "--processes", "1");
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Open Dashboard");
  const page = window.webview();
  await page.locator("#headline").getByRole("button", { name: "Verify" }).click();
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("slower: start_up +1"));
  await page.locator("#headline").getByText("1 of 4 cases is clearly slower: start_up").waitFor();
  const rows = await page.getByRole("table", { name: "Cases" }).locator("tbody tr").allInnerTexts();
  expect(rows).toHaveLength(4);
  expect(rows[0]).toMatch(/^start_up\s+\+\d+%\s+\+\d+% to \+\d+%/);
});
