import { createDocument, type ZodOpenApiOperationObject } from "zod-openapi";
import { version } from "../../package.json";
import type { Route } from "./route";
import { errorResponse } from "./schemas";

const COMMON_STATUSES = {
  400: "The request is not valid.",
  401: "The token is missing or wrong.",
  403: "The Host or the Origin is foreign.",
  404: "There is no such experiment.",
  413: "The body is too large.",
  503: "The experiment cannot be read or written.",
};

export function openApiDocument(routes: readonly Route[]): object {
  return createDocument({
    openapi: "3.1.0",
    info: { title: "Loreley", version, description: "Evolves configurations, and serves the elites as arms." },
    // The token is needed unless the server was started with --no-token.
    security: [{}, { token: [] }],
    paths: Object.fromEntries(
      routes.map(({ path }) => [
        path,
        Object.fromEntries(
          routes
            .filter((route) => route.path === path)
            .map((route) => [route.method.toLowerCase(), operation(route, routes)]),
        ),
      ]),
    ),
    components: { schemas: { Error: errorResponse }, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  });
}

function operation(
  { method, path, summary, request, response, statuses }: Route,
  all: readonly Route[],
): ZodOpenApiOperationObject {
  const responses = Object.entries({ ...COMMON_STATUSES, ...statuses }).map(([status, description]) => [
    status,
    { description, content: { "application/json": { schema: Number(status) < 400 ? response : errorResponse } } },
  ]);
  const isFirstOfPath = all.find((route) => route.path === path)?.method === method;
  const required = !request.safeParse({}).success;
  return {
    operationId: path.slice(1).replaceAll("/", "_") + (isFirstOfPath ? "" : `_${method.toLowerCase()}`),
    summary,
    ...(method === "GET"
      ? { requestParams: { query: request } }
      : { requestBody: { required, content: { "application/json": { schema: request } } } }),
    responses: Object.fromEntries(responses),
  };
}
