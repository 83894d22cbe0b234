// What comes between a search and a merge: verifying that a gain is real, trying to refute it, and shrinking its patch.

export { Arena } from "./challenge/arena";
export { runChallenge } from "./challenge/challenge";
export { Challenger } from "./challenge/challenger";
export { checkOnHead } from "./check-on-head";
export { shrunkFrom } from "./shrink/message";
export { DEFAULT_MAX_EVALUATIONS, shrinkCommit } from "./shrink/shrink";
export { MAX_ROUNDS, VerifyStopped, verifyCommits } from "./verify/verify";
export { captureWorkingTree, measureWorkingTree } from "./working-tree";
