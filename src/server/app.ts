import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ServeOptions } from "../api";
import { UserError } from "../contract";
import type { Guard } from "./access";
import { ARM_ROUTES } from "./arm-routes";
import { EVOLUTION_ROUTES } from "./evolution-routes";
import { openApiDocument } from "./openapi";
import { addPageRoutes, isPageRequest } from "./page-routes";
import { Refusal } from "./refusal";
import { type Experiments, parseBody } from "./route";

const MAX_BODY_BYTES = 16 * 1024;
const ROUTES = [...EVOLUTION_ROUTES, ...ARM_ROUTES];

export function createApp(experiments: Experiments, guard: Guard, { warn, packageDir }: ServeOptions): Hono {
  const app = new Hono();
  const refuseBody = (): never => {
    throw new Refusal(413, "The body is larger than 16 KiB.", "Send only the fields that /openapi.json names.");
  };
  const limitStream = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseBody });
  app.use((context, next) => {
    guard((name) => context.req.header(name), isPageRequest(context));
    // Counting a stream costs more than a whole selection, so a stated length is only compared.
    if (context.req.header("transfer-encoding")) return limitStream(context, next);
    return Number(context.req.header("content-length")) > MAX_BODY_BYTES ? refuseBody() : next();
  });

  for (const { method, path, answer } of ROUTES) {
    app.on(method, path, async (context) => {
      const fields = method === "POST" ? parseBody(await readText(context)) : {};
      const { status = 200, body } = await answer({ ...context.req.query(), ...fields }, experiments);
      return context.json(body, status);
    });
  }
  app.get("/openapi.json", (context) => context.json(openApiDocument(ROUTES)));
  addPageRoutes(app, experiments, packageDir);

  app.notFound((context) => {
    const method = ROUTES.flatMap((route) => (route.path === context.req.path ? route.method : [])).join(", ");
    if (!method) return refuse(context, new Refusal(404, "There is no such path.", "GET /openapi.json lists them."));
    context.header("Allow", method);
    return refuse(context, new Refusal(405, `This path does not take ${context.req.method}.`, `Use ${method}.`));
  });
  app.onError((error, context) => {
    if (error instanceof Refusal) return refuse(context, error);
    if (error instanceof UserError)
      return refuse(context, new Refusal(error.code === "bad-call" ? 400 : 503, error.problem, error.remedy));
    warn(`${context.req.method} ${context.req.path} failed: ${error.stack}`);
    return refuse(context, new Refusal(500, "The server failed; its standard error says how.", "Try again."));
  });
  return app;
}

function readText(context: Context): Promise<string> {
  return context.req.text().catch(() => {
    throw new Refusal(400, "The body did not arrive whole.", "Send the request again.");
  });
}

function refuse(context: Context, { status, problem, remedy }: Refusal): Response {
  if (status === 401)
    context.header("WWW-Authenticate", isPageRequest(context) ? 'Basic realm="Loreley", charset="UTF-8"' : "Bearer");
  return context.json({ error: problem, remedy }, status);
}
