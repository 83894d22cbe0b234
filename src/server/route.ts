import type { ZodType } from "zod";
import type { ServedExperiment } from "../api";
import { messageOf } from "../contract";
import { type ErrorStatus, Refusal } from "./refusal";

export type Experiments = ReadonlyMap<string, ServedExperiment>;

interface Description<Input, Output> {
  readonly method: "GET" | "POST";
  readonly path: string;
  readonly summary: string;
  /** The query's parameters, together with a POST's body. */
  readonly request: ZodType<Input, Record<string, unknown>>;
  readonly response: ZodType<Output>;
  /** What each status means, besides those that every route may give. */
  readonly statuses: Partial<Record<200 | 202 | ErrorStatus, string>>;
}

interface Answer<Output> {
  readonly status?: 202;
  readonly body: Output;
}

type Handler<Input, Output> = (input: Input, experiments: Experiments) => Answer<Output> | Promise<Answer<Output>>;

export interface Route extends Description<unknown, unknown> {
  readonly answer: Handler<unknown, unknown>;
}

/** Ties a handler to the schemas that describe it. */
export function route<Input, Output>(
  description: Description<Input, Output>,
  handle: Handler<Input, NoInfer<Output>>,
): Route {
  return {
    ...description,
    answer(input, experiments) {
      const parsed = description.request.safeParse(input);
      if (parsed.success) return handle(parsed.data, experiments);
      const problems = parsed.error.issues
        .slice(0, 5)
        .map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
      throw new Refusal(400, `${problems.join("; ").slice(0, 1000)}.`, "GET /openapi.json describes each request.");
    },
  };
}

export function parseBody(text: string): object {
  let cause = "it is another kind of value";
  try {
    const value: unknown = text.trim() === "" ? {} : JSON.parse(text.trim());
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch (error) {
    cause = messageOf(error);
  }
  throw new Refusal(400, `The body is not a JSON object: ${cause}.`, "Send one JSON object, in UTF-8.");
}

export function chooseExperiment(experiments: Experiments, name: string | undefined): ServedExperiment {
  const [only] = experiments.size === 1 ? experiments.values() : [];
  const served = name === undefined ? only : experiments.get(name);
  if (served) return served;
  const remedy = `Set "experiment" to one of ${[...experiments.keys()].join(", ")}.`;
  if (name === undefined) throw new Refusal(400, "Several experiments are served.", remedy);
  throw new Refusal(404, `There is no experiment "${name}".`, remedy);
}
