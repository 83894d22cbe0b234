// Reads an experiment, whichever process runs it: its config, status, jobs, fronts, logs, report and dashboard.

export { toArmView } from "./arm-views";
export { Feed, type FeedSource } from "./dashboard/feed";
export { liveDetail, livePage, type PageSource, streamPage } from "./dashboard/live";
export { pageHtml } from "./dashboard/page";
export { writePage } from "./dashboard/snapshot";
export { jobsToCsv } from "./export";
export { genesByFile } from "./job-view";
export { asRunning, explainMissingConfig, findRunning, noteStart } from "./live-config";
export { findConfig, loadExperiment } from "./load";
export { jobLog, readJobLog } from "./logs";
export { Progress } from "./progress";
export { suspicionOf, writeReport } from "./report/report";
export { type Description, editsOf, factOf, inertText, reasonsOf, tuningSubject } from "./report/wording";
export { Views } from "./views";
export { ExperimentWatch, readExperiment, type WatchChange } from "./watch";
