import * as z from "zod";

export const text: z.ZodString = z.string().regex(/\S/, "must not be blank");

/** Safe in a folder's name, a ref and a URL, on every system. */
export const identifier: z.ZodString = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/,
    'must be up to 64 letters, digits, "-" or "_", starting with a letter or digit',
  );

export const variableName: z.ZodString = z
  .string()
  .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "must be the name of an environment variable, not its value");

/** A path or glob below the config's folder, with forward slashes. */
export const innerPath: z.ZodString = text.refine(
  (path) => !/^([/\\]|[A-Za-z]:)/.test(path) && !path.split(/[/\\]/).includes(".."),
  "must be relative to the config's folder and stay inside it",
);

/** Timers overflow after 24 days. */
export const seconds: z.ZodNumber = z.number().positive().max(1_000_000);

export function allDifferent(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length;
}
