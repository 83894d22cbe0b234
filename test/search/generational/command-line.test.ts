import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { readPopulation } from "../../../src/search/generational/population";
import { folderDisk } from "../../../src/store/disk";
import { readStandings, toHistory } from "../../../src/store/history";
import { StoreReader } from "../../../src/store/reader";
import { loadExperiment } from "../../../src/views/load";
import { makeRepository, until } from "../../support/repository";

const CONFIG = {
  objectives: [{ name: "score", direction: "max" }],
  evaluator: { command: "sh score.sh" },
  genes: {
    "genes.json": { level: { type: "int", min: 0, max: 99 }, network: { type: "graph", inputs: 2, outputs: 1 } },
  },
  strategy: "generational",
  generational: { population: 6, generations: 3, mutationRate: 0.5, species: true, graph: { addNodeRate: 0.5 } },
  islands: ["east", "west"],
  migrationIntervalJobs: 4,
  maxUnfinishedJobs: 16,
};

// The score is a checksum of the genes. While the file ../hold exists, job 16 says so and waits.
const FILES = {
  "genes.json": '{ "level": 1, "network": { "nodes": [], "connections": [] } }\n',
  "score.sh": `hold="$LORELEY_WORKSPACE/../hold"
while [ "$LORELEY_JOB" = 16 ] && [ -e "$hold" ]; do : > "$hold.reached"; sleep 0.1; done
set -- $(cksum < genes.json)
echo "METRIC score=$1"
`,
};

async function finish(repo, processes) {
  expect(await repo.json("run", "--processes", `${processes}`)).toMatchObject({
    state: "finished",
    jobs: { failed: 0 },
  });
  const reader = new StoreReader(folderDisk(repo.path(".loreley/default")));
  await reader.refresh();
  const { config } = await loadExperiment(repo.path("loreley.json"));
  const { search } = config;
  const history = toHistory(readStandings(reader.state, search, config), reader.state);
  return {
    trials: history.trials.map(({ plan, outcome }) => ({ plan, commit: outcome.candidate.commit })),
    saved: history.saved,
    populations: CONFIG.islands.map((island) => readPopulation(history, search, island)),
  };
}

test("one seed gives the same populations and commits at 1 to 16 processes, and across a kill", async () => {
  const expected = await finish(makeRepository(FILES, CONFIG), 1);
  expect(expected.populations.flat().filter(({ commit }) => commit !== null)).toHaveLength(12);
  expect(expected.trials[16].plan.generation).toBe(1);
  for (const processes of [2, 4, 8, 16]) {
    expect(await finish(makeRepository(FILES, CONFIG), processes), `${processes} processes`).toEqual(expected);
  }

  const repo = makeRepository(FILES, CONFIG);
  repo.write({ "../hold": "" });
  const { child, exited } = repo.start(["run", "--processes", "2"]);
  await until(() => repo.exists("../hold.reached"));
  child.kill("SIGKILL");
  await exited;
  rmSync(repo.path("../hold"));
  expect(await finish(repo, 3)).toEqual(expected);
}, 300_000);
