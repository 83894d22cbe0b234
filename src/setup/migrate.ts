import { readFile, stat } from "node:fs/promises";
import { CONFIG_FILE_NAME, checkConfig, codeOf, identifier, MAX_CONFIG_BYTES, UserError } from "../contract";
import { readEnv, truthOf, untypedReadings } from "../gene-files";
import { decodeText } from "../host";
import type { Objective } from "../search";
import { type Answers, leftToFillIn, renderConfig } from "./new-config";

export interface Migration {
  readonly configText: string;
  /** Names only, here and below: a value could be a secret. */
  readonly converted: readonly string[];
  readonly dropped: readonly { readonly key: string; readonly reason: string }[];
  readonly leftToFillIn: readonly string[];
}

/** Each is converted by a function that gives undefined for what it cannot read. */
type Spellings = readonly (readonly [key: string, convert: (text: string) => unknown])[];

const NO_SCALAR_ARCHIVE = "belongs to the scalar archive, which Pareto fronts replace";
const OBSOLETE = ["FITNESS_FLOOR", "ARCHIVE_LEARNING_RATE", "ARCHIVE_THRESHOLD_MIN", "ARCHIVE_QD_SCORE_OFFSET"];
const DIRECTION_KEY = "MAPELITES_FITNESS_HIGHER_IS_BETTER";
const METRIC_KEY = "MAPELITES_FITNESS_METRIC";

const asText = (text: string): string => text;
const asNumber = (text: string): unknown => untypedReadings(text).find((reading) => typeof reading === "number");

/** The config's key, then the settings that give it, the newest spelling first. */
const SETTINGS: Readonly<Record<string, Spellings>> = {
  name: [["EXPERIMENT_ID", asName]],
  goal: [["WORKER_EVOLUTION_GLOBAL_GOAL", asText]],
  root: [["MAPELITES_EXPERIMENT_ROOT_COMMIT", asText]],
  seed: [["MAPELITES_SAMPLER_SEED", asNumber]],
  objectives: [["MAPELITES_OBJECTIVES", asJson]],
  islands: [
    ["MAPELITES_ISLANDS", (text) => (text.startsWith("[") ? asJson(text) : text.split(",").map((id) => id.trim()))],
    ["MAPELITES_DEFAULT_ISLAND_ID", (text) => [text]],
  ],
  migrationIntervalJobs: [["MAPELITES_MIGRATION_INTERVAL_JOBS", asNumber]],
  inspirations: [["MAPELITES_SAMPLER_INSPIRATION_COUNT", asNumber]],
  maxUnfinishedJobs: [["SCHEDULER_MAX_UNFINISHED_JOBS", asNumber]],
  "archive.epsilon": [
    ["MAPELITES_PARETO_EPSILON", asNumber],
    ["MAPELITES_ARCHIVE_EPSILON", asNumber],
  ],
  "archive.frontMaxSize": [["MAPELITES_PARETO_FRONT_MAX_SIZE", asNumber]],
  "archive.warmupJobs": [["MAPELITES_SEED_POPULATION_SIZE", asNumber]],
  "budget.jobs": [["SCHEDULER_MAX_TOTAL_JOBS", asNumber]],
};

export async function migrateEnvFile(path: string): Promise<Migration> {
  const unreadable = (error: unknown): never => {
    throw new UserError(
      `${path} cannot be read (${codeOf(error)}).`,
      "Name the .env file of the original system.",
      "bad-call",
    );
  };
  if ((await stat(path).catch(unreadable)).size > MAX_CONFIG_BYTES) {
    throw new UserError(`${path} is larger than 1 MiB.`, "Name the .env file of the original system.", "bad-call");
  }
  return migrate(path, decodeText(await readFile(path).catch(unreadable)).text);
}

function migrate(file: string, text: string): Migration {
  const env = settingsOf(text);
  const values = new Map<string, unknown>();
  const replacedBy = new Map<string, string>();
  const converted: string[] = [];
  for (const [target, spellings] of Object.entries(SETTINGS)) {
    const [winner, ...losers] = spellings.filter(([key]) => env.get(key));
    if (!winner) continue;
    const [key, convert] = winner;
    values.set(target, validated(`${key} in ${file}`, target, convert(env.get(key) ?? "")));
    converted.push(key);
    for (const [loser] of losers) replacedBy.set(loser, key);
  }
  for (const key of [METRIC_KEY, DIRECTION_KEY].filter((name) => env.get(name))) {
    if (values.has("objectives")) replacedBy.set(key, "MAPELITES_OBJECTIVES");
    else converted.push(key);
  }
  if (![...env.keys()].some((key) => key.startsWith("MAPELITES_")) && converted.length === 0) {
    throw new UserError(
      `${file} holds none of the original system's settings.`,
      "Name its .env file, with lines such as MAPELITES_ISLANDS=...",
      "bad-call",
    );
  }
  // The casts hold because each value has passed the config's schema.
  const { goal, objectives, budget, ...more } = nest({ islands: ["main"], ...Object.fromEntries(values) });
  const answers: Answers = {
    goal: goal as string | undefined,
    objectives: (objectives as Objective[] | undefined) ?? [scalarObjective(file, env)],
    agents: [],
    protected: [],
    budget: budget ?? {},
    more,
  };
  return {
    configText: renderConfig(answers),
    converted,
    dropped: [...env.keys()]
      .filter((key) => !converted.includes(key))
      .map((key) => ({ key, reason: whyDropped(key, env, replacedBy) })),
    leftToFillIn: [
      ...leftToFillIn(answers),
      '"evaluator.check" and "protected": the tests, and what an agent must not change.',
      ...(budget ? ['"budget.agentCalls": with an agent, a run ends after 48 calls unless this allows more.'] : []),
    ],
  };
}

/** The original system ignores the case of names. */
function settingsOf(text: string): Map<string, string> {
  // The last line of an unquoted key or certificate looks like a name and an equals sign.
  const isBase64 = ([name, value]: [string, string]): boolean =>
    /^=?$/.test(value) && /^(?=.*[a-z])[A-Za-z\d]+$/.test(name);
  return new Map(
    readEnv(text)
      .filter((setting) => !isBase64(setting))
      .map(([name, value]) => [name.toUpperCase(), value.trim()]),
  );
}

function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function asName(text: string): string {
  return identifier.safeParse(text).success
    ? text
    : text
        .replace(/[^\w-]+/g, "-")
        .replace(/^[_-]+/, "")
        .slice(0, 64);
}

function scalarObjective(file: string, env: ReadonlyMap<string, string>): Objective {
  const higherIsBetter = truthOf(env.get(DIRECTION_KEY) || "true");
  if (higherIsBetter === undefined) {
    throw new UserError(
      `${DIRECTION_KEY} in ${file} is neither true nor false.`,
      "Correct it and try again.",
      "bad-call",
    );
  }
  return { name: env.get(METRIC_KEY) || "composite_score", direction: higherIsBetter ? "max" : "min" };
}

/** Checks a value in a config that is otherwise valid, so that a mistake is reported under its old name. */
function validated(source: string, target: string, value: unknown): unknown {
  const valid = {
    objectives: [{ name: "score", direction: "max" }],
    evaluator: { command: "true" },
    agents: [{ type: "codex" }],
  };
  if (value === undefined) {
    const wanted = target === "objectives" || target === "islands" ? "a valid JSON list" : "a number such as 12 or 0.5";
    throw new UserError(`${source} is not ${wanted}.`, "Correct it and try again.", "bad-call");
  }
  const check = checkConfig(JSON.stringify({ ...valid, ...nest({ [target]: value }) }), CONFIG_FILE_NAME);
  if ("config" in check) return value;
  throw new UserError(
    `${source} cannot be converted: ${check.problems[0]?.message}.`,
    "Correct it and try again.",
    "bad-call",
  );
}

function nest(flat: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const nested: Record<string, unknown> = {};
  for (const [path, value] of Object.entries(flat)) {
    const [key = "", inner] = path.split(".");
    nested[key] = inner === undefined ? value : Object.assign(nested[key] ?? {}, { [inner]: value });
  }
  return nested;
}

function whyDropped(key: string, env: ReadonlyMap<string, string>, replacedBy: ReadonlyMap<string, string>): string {
  if (replacedBy.has(key)) return `is overridden by ${replacedBy.get(key)}`;
  if (OBSOLETE.includes(key.replace(/^MAPELITES_/, ""))) return NO_SCALAR_ARCHIVE;
  if (env.get(key) === "") return "is blank";
  return /KEY|TOKEN$|SECRET|PASSWORD/.test(key) ? "may be a secret, and is never copied" : "is not converted";
}
