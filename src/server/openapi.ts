import * as z from "zod";
import { version } from "../../package.json";
import type { Route } from "./route";
import { errorResponse, type Schema } from "./schemas";

const COMMON_STATUSES = {
  400: "The request is not valid.",
  401: "The token is missing or wrong.",
  403: "The Host or the Origin is foreign.",
  404: "There is no such experiment.",
  413: "The body is too large.",
  503: "The experiment cannot be read or written.",
};

export function openApiDocument(routes: readonly Route[]): object {
  return {
    openapi: "3.1.0",
    info: { title: "Loreley", version, description: "Evolves configurations, and serves the elites as arms." },
    // The token is needed only where the server was given one.
    security: [{}, { token: [] }],
    paths: Object.fromEntries(routes.map((route) => [route.path, { [route.method.toLowerCase()]: operation(route) }])),
    components: {
      schemas: { Error: jsonSchema(errorResponse, "output") },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}

function operation({ method, path, summary, request, response, statuses }: Route): object {
  const input = jsonSchema(request, "input");
  const parameters = Object.entries(input.properties ?? {}).map(([name, schema]) => ({ name, in: "query", schema }));
  const responses = Object.entries({ ...COMMON_STATUSES, ...statuses }).map(([status, description]) => {
    const schema = Number(status) < 400 ? jsonSchema(response, "output") : { $ref: "#/components/schemas/Error" };
    return [status, { description, content: asJson(schema) }];
  });
  return {
    operationId: path.slice(1).replaceAll("/", "_"),
    summary,
    ...(method === "GET"
      ? { parameters }
      : { requestBody: { required: input.required !== undefined, content: asJson(input) } }),
    responses: Object.fromEntries(responses),
  };
}

function jsonSchema(schema: Schema<unknown>, io: "input" | "output"): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

function asJson(schema: object): object {
  return { "application/json": { schema } };
}
