import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { makeRepository, TUNING, tuningRepository, until } from "../../support/repository";
import { type Editor, startEditor } from "./editor";

const HOSTILE = `<img src=x onerror="document.body.remove()"> $(alert) [link](command:workbench.action.quit)`;
const LONG = { timeout: 400_000 };

let editor: Editor;
beforeAll(async () => {
  editor = await startEditor({ packageDir: inject("packageDir"), settings: { "loreley.processes": 1 } });
});
afterAll(() => editor?.close());

const eventually = (read) => expect.poll(read, { timeout: 60_000 });

async function openDashboard(repo) {
  const window = await editor.open(repo.dir);
  onTestFinished(() => window.page.close());
  // An uncaught error or a breach of the content security policy.
  const complaints = [];
  window.page.on("pageerror", ({ stack }) => stack?.includes("dashboard.js") && complaints.push(stack));
  window.page.on("console", (message) => {
    if (message.type() === "error" && message.location().url.includes("dashboard.js")) complaints.push(message.text());
  });
  await window.command("Loreley: Open Dashboard");
  const page = window.webview();
  const text = async (selector) => (await page.locator(selector).allInnerTexts()).join("\n").replace(/[ \t]+/g, " ");
  const press = (within, name) => page.locator(within).getByRole("button", { name, exact: true }).click();
  const choose = async (within, label, option) => {
    const dropdown = page.locator(within).getByRole("combobox", { name: label, exact: true });
    await dropdown.click();
    await dropdown.getByRole("option", { name: option }).click();
  };
  const listed = async () =>
    (await page.locator("#candidates .rows .row > :first-child").allTextContents()).map(Number);
  return { window, page, text, press, choose, listed, complaints };
}

test("every panel shows a finished run, and they share one selection with the tree", LONG, async () => {
  const objectives = [...TUNING.config.objectives, { name: "wear", direction: "min" }];
  const measures = [
    { name: "cost", min: 0, max: 10_000 },
    { name: "wear", min: 0, max: 10 },
    { name: "gain", min: -50, max: 100 },
  ];
  const repo = tuningRepository(
    { objectives, behavior: { measures }, islands: ["east", "west"], migrationIntervalJobs: 2, budget: { jobs: 40 } },
    {
      "score.sh": `${TUNING.files["score.sh"]}echo "METRIC wear=$Y"\n[ $((X % 5)) != 1 ] || { echo "no luck" >&2; exit 1; }\n`,
    },
  );
  const status = await repo.json("run");
  const [jobs, front, elites] = await Promise.all(["jobs", "front", "elites"].map((command) => repo.json(command)));
  const { window, page, text, press, choose, listed, complaints } = await openDashboard(repo);
  const count = (selector) => page.locator(selector).count();
  const selected = () => text("#detail h2");
  const { best, baseline } = status;

  // The answer, and the best candidate in detail.
  const percent = Math.round((100 * (best.objectives.gain - baseline.gain)) / baseline.gain);
  await eventually(() => text("#headline h1")).toContain(`gain is ${percent}% higher than the baseline`);
  expect(await selected()).toBe(`Job ${best.ordinal}`);
  expect(await text('#detail [aria-label="Metrics"]')).toContain(`gain ${best.objectives.gain} +${percent}%`);
  expect(await text('#detail [aria-label="Genes"]')).toContain(`X ${jobs[best.ordinal].genes["params.env"].X}`);
  expect(await text("#detail .files")).toBe("params.env");
  expect(await text("#detail .lineage li:last-child")).toContain("Baseline");

  // Progress, outcomes and failures.
  const cells = status.islands[0].cells + status.islands[1].cells;
  await eventually(() => text("#progress figcaption")).toMatch(/Hypervolume\n[1-9][\d.]*%.*Worker minutes\n[1-9]/s);
  expect(await text("#progress figcaption")).toContain(`Coverage\n${Number(((100 * cells) / 1024).toFixed(1))}%`);
  const { operator } = jobs[0];
  const byOperator = jobs.filter((job) => job.operator === operator);
  expect(await text("#operators")).toMatch(new RegExp(`${operator}\\s+${byOperator.length}\\s`));
  const broken = jobs.filter(({ reason }) => reason === "evaluator-failed").map(({ ordinal }) => ordinal);
  await press("#failures", "evaluator-failed");
  await eventually(listed).toEqual(broken);
  await page.locator("#candidates .rows .row").first().click();
  await eventually(() => text("#detail pre")).toContain("no luck");

  // The table is sorted, virtual, and exports what it lists.
  await press("#candidates", "Export CSV");
  await window.asked("Export Candidates");
  await window.answer();
  await eventually(() => repo.exists("default-candidates.csv")).toBe(true);
  const exported = () => readFileSync(repo.path("default-candidates.csv"), "utf8").trim().split("\n").slice(1);
  await eventually(() => exported().map((line) => Number.parseInt(line, 10))).toEqual(broken);
  await page.getByRole("textbox", { name: "Filter candidates" }).fill("");
  await press("#candidates .head", "Job");
  await eventually(async () => (await listed()).slice(0, 3)).toEqual([39, 38, 37]);
  expect(await listed()).not.toContain(0);
  await page.getByRole("grid").press("End");
  await eventually(selected).toBe("Job 0");
  expect(await listed()).toContain(0);

  // A migrant's edge in the lineage leads to it.
  const heir = jobs.findLast(({ migrant }) => migrant !== null);
  await page.getByRole("textbox", { name: "Filter candidates" }).fill(`job:${heir.ordinal}`);
  await page.locator(`#job-${heir.ordinal}`).click();
  await eventually(() => text("#detail .lineage li:first-child")).toContain(`migrant from ${heir.donorIsland}`);
  await page.locator("#detail .migration .link").first().click();
  await eventually(() => text("#detail code")).toBe(heir.migrant.slice(0, 8));
  await page.getByRole("textbox", { name: "Filter candidates" }).fill("");

  // The charts, by keyboard and by pointer.
  expect([await count("#scatter circle.featured"), await count("#parallel .strand")]).toEqual([
    front.length,
    front.length,
  ]);
  await choose("#scatter", "X", "wear");
  await eventually(() => text("#scatter .chart")).toContain("wear, lower is better");
  await page.locator("#parallel .chart").press("Home");
  await eventually(() => text("#detail code")).not.toBe(best.commit.slice(0, 8));
  await page.locator("#history circle.featured").last().click();
  await eventually(() => text('#detail [aria-label="Metrics"]')).toContain(`gain ${best.objectives.gain} `);
  expect(await text("#tooltip")).toContain(`gain ${best.objectives.gain} (+${percent}%)`);
  expect([await count("#scatter .chart .selected"), await count("#parallel .chart .selected")]).toEqual([1, 1]);

  // The maps: any two axes, any colour, and a cell's front.
  await choose("#maps", "Y", "gain");
  await choose("#maps", "Colour", "Visits");
  await eventually(() => text("#maps .ramp")).toContain("Visits");
  const squareOf = ({ island, cell }) => `${island} ${Math.floor(cell / 64)} ${cell % 8}`;
  expect(await count("#maps .cell")).toBe(new Set(elites.map(squareOf)).size);
  const west = page.getByRole("listbox", { name: "Cells of island west" });
  await west.getByRole("option").first().press("ArrowDown");
  const focused = west.locator(":focus");
  expect(await focused.getAttribute("y")).not.toBe(await west.getByRole("option").first().getAttribute("y"));
  await focused.press("Enter");
  await eventually(() => focused.getAttribute("aria-selected")).toBe("true");
  expect(await text("#maps .cell-front h3")).toContain("of west");

  // The tree follows the dashboard, and the dashboard the tree.
  await window.showSidebar();
  await page.locator("#parallel .chart").press("End");
  await eventually(() => text("#detail code")).toBe(best.commit.slice(0, 8));
  const rows = window.view("Elites").getByRole("treeitem");
  await eventually(() => rows.and(window.page.locator('[aria-selected="true"]')).allInnerTexts()).toEqual([
    expect.stringContaining(`#${best.ordinal} `),
  ]);

  // An elite opens its diff, and the page comes back as it was, also after a reload.
  await page
    .locator("#maps .cell-front")
    .getByRole("button", { name: `Job ${best.ordinal}` })
    .click();
  await eventually(() => window.editorText()).toContain(`X=${jobs[best.ordinal].genes["params.env"].X}`);
  await window.command("Loreley: Open Dashboard");
  await page.getByRole("grid").press("End");
  await eventually(selected).toBe("Job 0");
  await window.reload();
  await eventually(selected).toBe("Job 0");
  expect(await text("#maps .ramp")).toContain("Visits");
  expect(await text('#candidates [aria-sort="descending"]')).toBe("Job");

  // In high contrast, the lines of dominated candidates are no longer faint.
  const opacity = () => page.locator("#parallel canvas").evaluate((canvas) => canvas.getContext("2d").globalAlpha);
  expect(await opacity()).toBeLessThan(0.3);
  onTestFinished(() => window.setTheme("dark"));
  await window.setTheme("high-contrast");
  await eventually(opacity).toBeGreaterThan(0.6);
  expect(complaints).toEqual([]);
});

test("a run is started, watched and steered from the page, which keeps the user's place", LONG, async () => {
  const generational = { population: 4, generations: 1000, plateau: { generations: 1000 }, mutationRate: 0.9 };
  const genes = { "params.env": { ...TUNING.config.genes["params.env"], X: { type: "int", min: 0, max: 100_000 } } };
  const repo = tuningRepository({ strategy: "generational", generational, genes, budget: { jobs: 4000 } });
  const { window, page, text, press, complaints } = await openDashboard(repo);
  await eventually(() => text("#notice h1")).toBe("“default” has not run yet");
  await press("#notice", "Start Experiment");

  const grid = page.getByRole("grid");
  const total = async () => Number(await grid.getAttribute("aria-rowcount"));
  await eventually(total).toBeGreaterThan(25);
  await eventually(() => text("#generations figcaption")).toMatch(
    /gain\n[\d,]+\nImprovement rate\n.+%\nDiversity\n0\.\d\d\nElites\n\d/,
  );
  expect(await page.locator("#generations .series").count()).toBe(5);

  // Newest first, so that every new row arrives above the selected one.
  await press("#candidates .head", "Job");
  await grid.press("End");
  await eventually(() => text("#detail h2")).toBe("Job 0");
  const place = () =>
    grid.evaluate(
      (element) => element.querySelector("#job-0").getBoundingClientRect().top - element.getBoundingClientRect().top,
    );
  const [before, rows] = [await place(), await total()];
  await eventually(total).toBeGreaterThan(rows + 5);
  expect(await place()).toBe(before);
  expect(await text("#detail h2")).toBe("Job 0");
  expect(await grid.evaluate((element) => element === document.activeElement)).toBe(true);

  for (const [label, state] of [
    ["Pause", "paused"],
    ["Resume", "running"],
    ["Stop", "stopped"],
  ]) {
    await press("#headline", label);
    await eventually(() => text("#headline .state")).toBe(state);
  }
  await eventually(() => window.notifications()).toEqual([expect.stringContaining("The experiment stopped")]);
  expect(complaints).toEqual([]);
});

test("an agent's and an evaluator's words stay text, and a flagged jump and a verdict are shown", LONG, async () => {
  const name = "<b>speed</b>";
  const repo = makeRepository(
    {
      speed: "10",
      "words.txt": HOSTILE,
      "agent.sh": 'echo 500 > speed; echo > "<img src=x>.txt"; cat words.txt\n',
      "score.js": `const read = (file) => require("fs").readFileSync(file, "utf8");
        console.log(JSON.stringify({ summary: read("words.txt"), metrics: [{ name: "${name}", value: Number(process.argv[2] ?? read("speed")), unit: "<i>" }] }));`,
    },
    {
      goal: HOSTILE,
      objectives: [{ name, direction: "max" }],
      evaluator: { command: "node score.js", holdout: "node score.js 10" },
      agents: [{ type: "command", command: "sh agent.sh" }],
      budget: { jobs: 1 },
    },
  );
  const { best } = await repo.json("run");
  const { page, text, complaints } = await openDashboard(repo);
  await eventually(() => text("#headline h1")).toBe(`${name} is 4,900% higher than the baseline, which looks too good`);
  expect(await text("#headline .goal")).toBe(HOSTILE);
  expect(await text("#detail .prose")).toBe(`${HOSTILE}\n${HOSTILE}`);
  expect(await text("#detail .files")).toContain("<img src=x>.txt");
  expect(await text("#detail .warning")).toContain("Flagged");
  expect(await text("#job-0")).toContain("flagged");
  await page.locator("#history .chart .flagged").hover({ force: true });
  await eventually(() => text("#tooltip")).toContain(`${name} 500 <i>`);
  expect(await page.locator("body").locator("img, b, i, a").count()).toBe(0);

  await repo.json("verify", best.commit);
  await eventually(() => text("#headline h1")).toBe(`No gain in ${name} has held up`);
  expect(await text("#headline .notes")).toContain("Passed over, since it was refuted: Job 0 (no difference).");
  await page.locator("#job-0").click();
  await eventually(() => text("#detail h2")).toBe("Job 0");
  expect(await text('#detail [aria-label="Verification"]')).toContain("±0%");
  expect(await text("#job-0")).toContain("no difference");
  expect(complaints).toEqual([]);
});

test("the arms that are served show their posteriors, which follow the outcomes", LONG, async () => {
  const repo = tuningRepository({ budget: { jobs: 6 } });
  await repo.json("run");
  const { output } = repo.start(["serve", "--port", "0", "--no-token"]);
  const url = await until(() => /http:\S+/.exec(output.stdout)?.[0]);
  const post = async (path, body) => {
    const headers = { "content-type": "application/json" };
    return (await fetch(new URL(path, url), { method: "POST", headers, body: JSON.stringify(body) })).json();
  };
  const { page, text, complaints } = await openDashboard(repo);
  const decision = await post("/arms/select", {});
  await eventually(() => text("#arms tbody tr:first-child")).toMatch(/50\.0%\s+2\.5% to 97\.5%\s+0 of 0/);

  await post("/arms/outcome", { decision_id: decision.decision_id, success: true });
  // Beta(2, 1) has the mean 2/3, and its quantiles are square roots.
  await eventually(() => text("#arms tbody tr:first-child")).toMatch(/66\.7%\s+15\.8% to 98\.7%\s+1 of 1\s+100%/);
  await page.locator("#arms .link").first().click();
  await eventually(() => text("#detail code")).toBe(decision.commit.slice(0, 8));
  expect(complaints).toEqual([]);
});
