import { output } from "../messages";
import type { Call } from "./call";
import { diff, diffOther, diffParent, showLog } from "./compare";
import { evaluateCommit } from "./evaluate-commit";
import { clean, openConfig, rebuild, repair, setKey, showDashboard, switchExperiment } from "./experiment";
import { marking, striking, unmarking } from "./marks";
import { finish, optimize, optimizeFunction } from "./optimize";
import { doctor, report, shrink, verify } from "./prove";
import { keepRunning, resume, runInTerminal, start } from "./run";
import { openManual, startFromTemplate, tryExample } from "./set-up/first-steps";
import { setUp } from "./set-up/set-up";
import { tuneConstant } from "./set-up/tune-constant";
import { savePage } from "./share";
import { extendBudget, hint, pause, stop, stopNow } from "./steer";
import { apply, branch, copyHash, openWorktree } from "./take";

/** What each command of the manifest does, by its id without "loreley.". */
export const COMMANDS: Readonly<Record<string, (call: Call) => Promise<void> | void>> = {
  apply,
  ban: marking("ban", "Ban a Candidate"),
  branch,
  continueFrom: marking("continue", "Continue from a Candidate"),
  pin: marking("pin", "Pin a Candidate"),
  restoreIdea: striking(true, "Restore an Idea"),
  strikeOut: striking(false, "Strike Out an Idea"),
  stopContinuing: unmarking("continue"),
  unban: unmarking("ban"),
  unpin: unmarking("pin"),
  clean,
  copyHash,
  diff,
  diffOther,
  diffParent,
  doctor,
  evaluateCommit,
  extendBudget,
  finish,
  hint,
  keepRunning,
  openConfig,
  openDashboard: showDashboard,
  openManual,
  openWorktree,
  optimize,
  optimizeFunction,
  pause,
  rebuild,
  repair,
  report,
  resume,
  runInTerminal,
  savePage,
  setKey,
  setUp,
  showLog,
  showOutput: () => output().show(),
  shrink,
  start,
  startFromTemplate,
  stop,
  stopNow,
  switchExperiment,
  tryExample,
  tuneConstant,
  verify,
};
