import { configJsonSchema } from "../../contract";

/** Loreley reports these mistakes itself, in the words of the command line, and one squiggle each is enough. */
const CHECKING_KEYWORDS = /^(required|pattern|format|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items))$/;

/** The schema from which VS Code draws completion and hovers in a config. */
export function editorSchema(): string {
  return JSON.stringify(configJsonSchema(), (key, value) => {
    // A config key of the same name, such as a list's minLength, has a schema as its value.
    const isSchema = typeof value === "object" && !Array.isArray(value);
    return !isSchema && (CHECKING_KEYWORDS.test(key) || key === "additionalProperties") ? undefined : value;
  });
}
