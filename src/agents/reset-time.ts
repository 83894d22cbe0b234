// When a provider's message says that its limit ends.

const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;
const UNITS_MS: Readonly<Record<string, number>> = {
  d: DAY_MINUTES * MINUTE_MS,
  h: 60 * MINUTE_MS,
  m: MINUTE_MS,
  s: 1000,
};

const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|[dhms])[a-z]*/gi;
/** "try again in 1m3.5s", "will reset after 2 hours 5 minutes" */
const DELAY = new RegExp(`(?:try again|retry|resets?|wait) (?:in |after )?((?:${AMOUNT.source}[, ]*){1,4})`, "i");
/** Codex, in local time: "try again at Jan 3rd, 2027 3:45 PM" */
const DATE = /try again at (\w{3} \d+)\w\w, (\d{4} \d+:\d\d [AP]M)/i;
/** Anthropic's API: "regain access on 2027-01-01 at 00:00 UTC" */
const UTC_DATE = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/;
/** Codex: "try again at 3:45 PM". Claude Code: "resets 2pm (Asia/Shanghai)" */
const TIME_OF_DAY = /(?:try again at|resets?(?: at)?) (\d+)(?::(\d\d))? ?([ap])m\b(?: \(([\w/+-]+)\))?/i;

/** Undefined when the message names no time. A time without seconds is taken at its minute's end. */
export function msUntilReset(message: string, nowMs: number): number | undefined {
  const delay = DELAY.exec(message)?.[1];
  if (delay) {
    const parts = [...delay.toLowerCase().matchAll(AMOUNT)];
    return parts.reduce((total, [, amount, unit = ""]) => total + Number(amount) * (UNITS_MS[unit] ?? 1), 0);
  }
  const [local, utc] = [DATE.exec(message), UTC_DATE.exec(message)];
  const dateMs = Date.parse(local ? `${local[1]} ${local[2]}` : utc ? `${utc[1]}T${utc[2]}Z` : "");
  if (dateMs) return Math.max(0, dateMs + MINUTE_MS - nowMs);

  const [, hour, minute = 0, half = "", timeZone] = TIME_OF_DAY.exec(message) ?? [];
  const now = hour ? minuteOfDay(nowMs, timeZone) : null;
  if (now === null) return undefined;
  const then = ((Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0)) * 60 + Number(minute);
  const minutes = (then - now + DAY_MINUTES) % DAY_MINUTES;
  // A time within the last hour has just passed; it is not tomorrow's.
  return minutes > DAY_MINUTES - 60 ? 0 : (minutes + 1) * MINUTE_MS;
}

function minuteOfDay(nowMs: number, timeZone: string | undefined): number | null {
  try {
    const [hour, minute] = new Date(nowMs).toLocaleTimeString("en-GB", { timeZone, hourCycle: "h23" }).split(":");
    return Number(hour) * 60 + Number(minute);
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
