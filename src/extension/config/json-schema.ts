import { configJsonSchema } from "../../contract";

/**
 * Keywords to remove from the schema. Loreley's own diagnostics report these mistakes, and VS Code would underline them
 * a second time.
 */
const CHECKING_KEYWORDS = /^(required|pattern|format|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items))$/;

/** The schema from which VS Code draws completion and hovers in a config. */
export function editorSchema(): string {
  return JSON.stringify(configJsonSchema(), (key, value) => {
    // A config key of the same name, such as a list's minLength, has a schema as its value.
    const isSchema = typeof value === "object" && !Array.isArray(value);
    return !isSchema && (CHECKING_KEYWORDS.test(key) || key === "additionalProperties") ? undefined : value;
  });
}
