import { checkAgents } from "../../../agents";
import { type AskModel, type CheckResult, UserError } from "../../../contract";
import { VERDICTS } from "../../../present";
import { at, CHALLENGE, PROBE } from "../../../search";
import { storedProbes } from "../../../store";
import { Arena } from "../../challenge/arena";
import { type Challenge, runChallenge } from "../../challenge/challenge";
import { Challenger } from "../../challenge/challenger";
import type { CheckContext, ProofCheck } from "./check";

/** `checkAgents` has refused the one kind of agent that would ask. */
const noEditor: AskModel = () => Promise.reject(new TypeError("There is no editor to ask"));

/** It moves the candidate's checkout to other commits, so it comes last. */
export const challengeCheck: ProofCheck = {
  name: PROBE,
  async run(context, earlier) {
    const { experiment, standings, options, root, candidate, compared, editsCode, freshSeed } = context;
    const { config } = experiment;
    if (!editsCode) return null;
    if (!config.challenger) return { result: "not-run", detail: 'No "challenger" is set.' };
    if (!VERDICTS[compared.verdict].isGain || earlier.some(({ result }) => result === "failed")) {
      return { result: "not-run", detail: "There is no gain to refute." };
    }
    const { commit, checkout } = candidate;
    const { env = {}, askModel = noEditor } = options;
    const obstacle = findObstacle(context);
    // The probe that was written for this very commit only needs fresh seeds.
    const needsCall = obstacle === null && !standings.checkOf(commit, CHALLENGE);

    const stored = storedProbes(standings, commit);
    if (obstacle && stored.length === 0) return obstacle;

    options.onProgress?.(`Trying to refute it${needsCall ? `, with one call of ${config.challenger.name}` : ""}`);
    const onWait = (reason: string | null): void => options.onProgress?.(reason ?? "Trying to refute it");
    const against = (some: string): Omit<Challenge, "stored" | "challenger" | "claim"> => ({
      arena: new Arena(checkout.inner, checkout.step, root.commit, some),
      edits: standings.edits.filter(({ job }) => standings.of(some)?.fact.edits.includes(job)),
      job: null,
      seedOf: freshSeed,
    });
    const { results, checks } = await runChallenge({
      ...against(commit),
      stored,
      challenger: needsCall
        ? new Challenger(config.challenger, { askModel, variables: { ...env, LORELEY_JOB: "-1" }, onWait })
        : null,
      claim: { objective: at(config.search.objectives, 0), ...at(compared.intervals, 0) },
    });
    await context.store(checks);
    // The whole change is handed over when its shrunk form fails, so it must meet the probe that found the fault.
    const whole = standings.wholeOf(commit);
    const refuting = checks.find(({ result }) => result === "failed")?.probe;
    if (whole && refuting) {
      const again = { ...against(whole), stored: [refuting], challenger: null, claim: null };
      await context.store((await runChallenge(again)).checks);
    }
    return results;
  },
};

function findObstacle({ experiment, options }: CheckContext): Omit<CheckResult, "name"> | null {
  try {
    const place = { env: { ...process.env, ...options.env }, hasEditorModel: options.askModel !== undefined };
    checkAgents({ agents: [], challenger: experiment.config.challenger, embedding: null }, place);
    return null;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { result: "not-run", detail: `${error.problem} ${error.remedy}` };
  }
}
