import type { Command } from "commander";
import { version } from "../../../package.json";

export function addMcpCommand(program: Command, packageDir: string): void {
  program
    .command("mcp")
    .description("give a chat agent Loreley's tools: a Model Context Protocol server on standard input and output")
    .option("--config <file>", "the config for calls that name none (default: the nearest loreley.json)")
    .option("--no-sandbox", "let set_up write a config that runs agents' code with all your rights")
    .action(async ({ config, sandbox }: { config?: string; sandbox: boolean }) => {
      const { serveMcp } = await import("../../mcp");
      await serveMcp({ version, packageDir, config, sandbox });
      // A run that is still starting would keep this process waiting.
      process.exit();
    });
}
