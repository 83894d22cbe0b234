// Runs inside the network namespace, where the test itself cannot listen: serves a script while a command runs.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { startScriptedModel } from "../../support/scripted-model.mjs";

if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("An agent may run only with loopback alone.");

const [settings, program, ...args] = process.argv.slice(2);
const { port, steps, requestsFile } = JSON.parse(settings);
const model = await startScriptedModel(({ turn, body }) => {
  appendFileSync(requestsFile, `${JSON.stringify(body)}\n`);
  return steps[turn] ?? steps.at(-1);
}, port);

const child = spawn(program, args, { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code) => {
  model.close();
  process.exitCode = code ?? 1;
});
