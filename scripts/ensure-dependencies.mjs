// Lets `npm start` and `npm test` work on a fresh clone.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const project = new URL("..", import.meta.url);
if (!existsSync(new URL("node_modules/esbuild/package.json", project))) {
  // The flags undo what an enclosing `npm install --global` passes down through the environment.
  execSync("npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund", {
    cwd: project,
    stdio: ["ignore", 2, 2],
  });
}
