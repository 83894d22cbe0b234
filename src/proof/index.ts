// What comes between a search and a merge: verifying that a gain is real, and shrinking its patch.

export { checkOnHead } from "./check-on-head";
export { shrunkFrom } from "./shrink/message";
export { DEFAULT_MAX_EVALUATIONS, shrinkCommit } from "./shrink/shrink";
export { MAX_ROUNDS, VerifyStopped, verifyCommits } from "./verify/verify";
