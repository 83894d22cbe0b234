// The dashboard, for a browser. These routes only read.
import type { Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { liveDetail, livePage, type ServedExperiment, streamPage } from "../api";
import { Refusal } from "./refusal";
import { chooseExperiment, type Experiments } from "./route";

export function isPageRequest({ req }: Context): boolean {
  return req.method === "GET" && /^\/dashboard(\/|$)/.test(req.path);
}

export function addPageRoutes(app: Hono, experiments: Experiments, packageDir: string): void {
  const names = (): string[] => [...experiments.keys()];
  const chosen = ({ req }: Context): ServedExperiment =>
    chooseExperiment(experiments, req.query("experiment") ?? names()[0]);

  // A browser that is signed in sends the token for any page, so no other page may frame or load these.
  app.use("/dashboard/*", secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }), (context, next) => {
    context.header("Cache-Control", "no-store");
    return next();
  });
  app.get("/dashboard", async (context) => context.html(await livePage(packageDir, chosen(context).name, names())));
  app.get("/dashboard/events", (context) => {
    const served = chosen(context);
    return streamSSE(context, (stream) =>
      streamPage(served, (message) => stream.writeSSE({ data: JSON.stringify(message) }), context.req.raw.signal),
    );
  });
  app.get("/dashboard/jobs/:ordinal{-?\\d+}", (context) => {
    const detail = liveDetail(chosen(context), Number(context.req.param("ordinal")));
    if (!detail) throw new Refusal(404, "There is no such job.", "Select one that the dashboard lists.");
    return context.json(detail);
  });
}
