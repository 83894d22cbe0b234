// Tools that say whether a gain is real.
import * as z from "zod";
import {
  captureWorkingTree,
  DEFAULT_MAX_ROUNDS,
  filesChanged,
  MAX_ROUNDS,
  measureWorkingTree,
  readExperiment,
  resolveCandidate,
  verifyCommits,
} from "../api";
import { leftOutText, namePaths, passedOverText, shortHash, verificationsText } from "../present";
import {
  answer,
  chosenExperiment,
  commitArgument,
  configArgument,
  RUNS_COMMANDS,
  type ToolContext,
  words,
} from "./tool";

export function addProofTools(context: ToolContext): void {
  const { server, tasks } = context;
  const maxRounds = z
    .int()
    .min(1)
    .max(MAX_ROUNDS)
    .default(DEFAULT_MAX_ROUNDS)
    .describe("The most pairs to measure. Fewer are taken when they settle the question.");

  server.registerTool(
    "measure",
    {
      title: "Measure the working tree",
      description: [
        "Compares the working tree, with its uncommitted and new files, with the experiment's root commit.",
        "It runs the tests, then measures both sides in alternating pairs until a change can be told from noise.",
        "Changes to the tests and the benchmark are left out. No file is touched, and no search is needed.",
        "The files are read before the call returns, so you may edit on. Call wait for the verdict.",
        "Do not measure the same change again until it wins: raise maxRounds instead.",
      ].join(" "),
      inputSchema: z.strictObject({
        against: words.optional().describe('A commit to compare with in place of the root, such as "HEAD".'),
        maxRounds,
        config: configArgument,
      }),
      annotations: RUNS_COMMANDS,
    },
    async ({ against, maxRounds, config }) => {
      const watch = await readExperiment(await chosenExperiment(context, config));
      const tree = await captureWorkingTree(watch, against);
      const files = (await filesChanged(watch, tree.base, tree.commit)).flatMap(
        (file) => file.after ?? file.before ?? [],
      );
      return tasks.start("measure", async (options) =>
        answer(
          `The working tree, as ${shortHash(tree.commit)}, against ${shortHash(tree.base)}. It changes ${namePaths(files)}.`,
          leftOutText(tree.leftOut),
          verificationsText([await measureWorkingTree(watch, tree, { ...options, maxRounds })]),
        ),
      );
    },
  );

  server.registerTool(
    "verify",
    {
      title: "Verify a candidate",
      description:
        "Checks a candidate of the search afresh, measures it against the root in pairs, and stores the verdict. It may call the challenger, a paid agent, once. Call wait for the verdict.",
      inputSchema: z.strictObject({ commit: commitArgument, maxRounds, config: configArgument }),
      annotations: RUNS_COMMANDS,
    },
    async ({ commit: revision, maxRounds, config }) => {
      const watch = await readExperiment(await chosenExperiment(context, config));
      const commit = await resolveCandidate(watch, revision);
      return tasks.start("verify", async (options) => {
        const verifications = await verifyCommits(watch, [commit], { ...options, maxRounds });
        await watch.refresh();
        return answer(verificationsText(verifications), passedOverText(watch.status().passedOver) ?? "");
      });
    },
  );
}
