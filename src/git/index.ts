// Every git call: reading and writing objects, scratch work trees, keeping commits, and handing one over to the user.

export { createBundle, MAX_BUNDLE_BYTES, unbundle } from "./bundle";
export { type Capture, GITLINK_MODE, SYMLINK_MODE, watchWorktree } from "./capture";
export { checkRepository } from "./check-repository";
export {
  bareDiff,
  briefPatch,
  type ChangedFile,
  changedFiles,
  changesBetween,
  countChangedLines,
  diffStat,
  patchBetween,
  patchOfFile,
  readFileAt,
  type TreeChange,
  treeHoldsText,
} from "./diff";
export { addBranch, addWorktree, applyPatch, assertBranchIsFree, differingFrom, replayOnto } from "./handover";
export { applyHunks, type Hunk, type HunkText, hunkReader, splitIntoHunks } from "./hunks";
export { findApplied, Keeper, keepSingle, noteApplied, removeRefs } from "./keeping/keeper";
export { COMMIT_AUTHOR, readCommit, subjectOf, writeCommit } from "./objects/commits";
export { editTree, type FileEntry, listFiles, listLinks } from "./objects/edit-tree";
export { GitObjects } from "./objects/objects";
export { changedPaths, findEntry, fromRaw, replaceBlob, toRaw } from "./objects/trees";
export { replayStep } from "./replay";
export { findCheckout, findCommit, isAncestor, isInLatestStash, listLocalEdits, type UserCheckout } from "./repository";
export { requireStarted, resolveRoot } from "./root";
export { type GitCall, git, gitBytes, gitFields, TooMuchOutput, tryGit } from "./run";
export { commitAsUser, type Step, splitByEdits, subjectsSince, treeOf } from "./series";
export { snapshotWorkingTree } from "./snapshot";
export { type TrackedFolder, WorkTree } from "./work-tree";
