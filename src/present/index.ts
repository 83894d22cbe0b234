// Words and numbers for people. All of it is pure, so the command line, the editor and the dashboard share it.

export { caseRows, slowerCasesText } from "./cases";
export { resultText, sameOutputText, shownText, warningsOf } from "./checks";
export { diagnosisText, shareText } from "./diagnosis";
export {
  clip,
  clipStart,
  countOf,
  formatDifference,
  formatDuration,
  formatMagnitude,
  formatPadded,
  formatUsd,
  formatValue,
  joinTitles,
  namePaths,
  shortHash,
  withThousands,
} from "./format";
export {
  changesSubject,
  extremesOf,
  geneValueText,
  leadingParts,
  partName,
  percentText,
  roundedValueText,
} from "./genes";
export { directionOf, entryOutcome, markedText, struckOutText } from "./notebook";
export { outcomeText, planRows, planText } from "./optimize";
export { hotShareText, profileRows, SHARES_NOTE } from "./profile";
export { repairText } from "./repair";
export { againstOriginalText, shrunkText, unfinishedText } from "./shrunk";
export {
  effectText,
  estimateOf,
  estimateText,
  formatGain,
  formatShare,
  gainText,
  jobSubject,
  marginOf,
  passedOverText,
  refutationText,
  refutedText,
  refutedWord,
  shrunkVerdict,
} from "./standings";
export { isWarnedGain, replayedText, VERDICTS, verdictLabel, verdictTitle } from "./verdicts";
export { changesText, intervalText, leftOutText, roundsText, verificationsText } from "./verification";
