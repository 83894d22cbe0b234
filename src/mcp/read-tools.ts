// Tools that look at an experiment, also during a run.
import * as z from "zod";
import { candidatePatch, readDetached, readExperiment, resolveCandidate, writeReport } from "../api";
import { clip, refutedText, shortHash } from "../present";
import { answer, commitArgument, configArgument, READS, runningExperiment, type ToolContext } from "./tool";

/** An answer goes into a model's context, and Claude Code takes about 25,000 tokens of it. */
const MAX_PATCH_CHARS = 60_000;
const MAX_FRONT = 50;

export function addReadTools(context: ToolContext): void {
  const { server } = context;
  const read = async (config: string | undefined) => readExperiment(await runningExperiment(context, config));

  server.registerTool(
    "status",
    {
      title: "Status of the search",
      description:
        'The state of the search, its budget and spending, the root\'s values ("baseline") and the best candidate, as JSON. A gain is unproven until its "verdict" is "improved" or "trade-off".',
      inputSchema: z.strictObject({ config: configArgument }),
      annotations: READS,
    },
    async ({ config }) => {
      const watch = await read(config);
      // These two are for charts, and grow with the run.
      const { generations: _generations, profile: _profile, ...status } = watch.status();
      return answer(JSON.stringify({ ...status, detached: readDetached(watch.experiment) }));
    },
  );

  server.registerTool(
    "front",
    {
      title: "Best candidates",
      description: `The candidates that no other beats on every objective, best first, as JSON. It lists at most ${MAX_FRONT}.`,
      inputSchema: z.strictObject({ config: configArgument }),
      annotations: READS,
    },
    async ({ config }) => {
      const watch = await read(config);
      const [{ objectives, baseline }, front] = [watch.status(), watch.front()];
      return answer(JSON.stringify({ objectives, baseline, total: front.length, front: front.slice(0, MAX_FRONT) }));
    },
  );

  server.registerTool(
    "diff",
    {
      title: "Diff of a candidate",
      description: "A candidate's change from the root, as a patch.",
      inputSchema: z.strictObject({ commit: commitArgument, config: configArgument }),
      annotations: READS,
    },
    async ({ commit: revision, config }) => {
      const watch = await read(config);
      const commit = await resolveCandidate(watch, revision);
      const patch = (await candidatePatch(watch, commit)).toString();
      const refutation = watch.refutation(commit);
      const whole = `git diff ${watch.status().root} ${commit}`;
      return answer(
        refutation ? `Warning: ${refutedText(commit, refutation)}` : "",
        patch.length > MAX_PATCH_CHARS ? `The patch is cut short. \`${whole}\` prints all of it.` : "",
        clip(patch, MAX_PATCH_CHARS) || `${shortHash(commit)} has the root's files.`,
      );
    },
  );

  server.registerTool(
    "report",
    {
      title: "Report on a candidate",
      description: "Describes a candidate and its proof in Markdown, for a pull request. Call verify first.",
      inputSchema: z.strictObject({ commit: commitArgument, config: configArgument }),
      annotations: READS,
    },
    async ({ commit, config }) => {
      const watch = await read(config);
      const chosen = commit === "best" ? null : await resolveCandidate(watch, commit);
      return answer((await writeReport(watch, chosen)).markdown);
    },
  );
}
