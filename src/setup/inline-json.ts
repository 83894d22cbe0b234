/** JSON on one line, spaced as people write it. */
export function inlineJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineJson).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).filter(([, inner]) => inner !== undefined);
  if (pairs.length === 0) return "{}";
  return `{ ${pairs.map(([key, inner]) => `${JSON.stringify(key)}: ${inlineJson(inner)}`).join(", ")} }`;
}
