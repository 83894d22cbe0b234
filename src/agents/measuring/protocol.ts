// A request is an empty file in one folder. Its answer is the file of the same name in another.

export const REQUESTS = "requests";
export const ANSWERS = "answers";
export const POLL_MS = 100;

export const MCP_SERVER = "loreley";
export const MEASURE_TOOL = {
  name: "measure",
  description: "Checks and measures the files as they stand, and gives the result beside that of your start.",
};
/** For an MCP client's own limit. The evaluator's timeouts are what ends a measurement. */
export const LONGEST_CALL_MS = 24 * 60 * 60_000;
