// Drives a coding agent through one pass over a worktree: its prompt, what it may change, and each kind of agent.

export { addUsage, type Pass, type PassResult, priceUsage, type Workplace } from "./agent";
export { describeChange } from "./change-vector";
export { createAgent } from "./create-agent";
export type { Fault } from "./fault";
export { assertCostIsKnown, checkAgents, findInstalledAgents } from "./installed";
export { parseJson } from "./json";
export { agentKeyNames, maskOf, spellingsOf } from "./keys";
export { type Measuring, withMeasuring } from "./measuring/mailbox";
export { CHALLENGE_MANIFEST, challengePrompt } from "./prompts/challenge";
export { placesIn } from "./prompts/diffs";
export { editPrompt, mendPrompt, mergePrompt, planPrompt, repairPrompt, type Situation } from "./prompts/prompt";
export { msUntilReset } from "./reset-time";
export { createScope, pathMatcher, type Scope } from "./scope";
export { cleanFault, cleanSummary, headlineOf } from "./summary";
export { waitOut } from "./wait-out";
