// This machine: which processes live, locks between them, scratch folders, and the encodings of its files.

export { startAwakeTimer, withTimeLimit } from "./awake-timer";
export { addClaim, type Claim, FOREIGN_CLAIM_MS, liveClaims, removeClaim, removeClaimsOfThread } from "./claims";
export { type Variables, withoutRepositoryVariables, withVariables } from "./environment";
export { claimForParent, TAKING_TURNS, tidyEvaluatorLock, watchLockWaits, withEvaluatorLock } from "./evaluator-lock";
export { linkOrCopy } from "./files/link-file";
export { isInside, listFolder, stampTree } from "./files/list-folder";
export { removeTree } from "./files/remove-tree";
export { type DecodedText, decodeOutput, decodeText, encodeText, withoutUtf16 } from "./files/text-encoding";
export { guardGroup } from "./guardian";
export { whileAwake } from "./keep-awake";
export { killMarked, MARKS_VARIABLE, OWNER_ID, signalProcess, watchMarked } from "./owner";
export { defaultProcesses } from "./processes";
export { GIT_VARIABLE, gitProgram, withOwnPrograms } from "./programs";
export { createScratchDir, type ScratchDir, sweepScratch } from "./scratch";
export { findSecretVariables, isNeededVariable, passwordInUrl } from "./secret-variables";
export { encloseInJob } from "./windows";
