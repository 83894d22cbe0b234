// Words and numbers for people. All of it is pure, so the command line, the editor and the dashboard share it.

export { diagnosisText, shareText } from "./diagnosis";
export {
  clip,
  countOf,
  formatChange,
  formatDuration,
  formatObjective,
  formatUsd,
  formatValue,
  namePaths,
  shortHash,
} from "./format";
export { shrunkText } from "./shrunk";
export { intervalText, roundsText, verificationsText } from "./verification";
