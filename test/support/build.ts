import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildAll } from "../../esbuild.mjs";

/** Each test run gets bundles of its own, laid out as in the package, so that a rebuild cannot disturb it. */
export default async function setup(project) {
  const packageDir = mkdtempSync(join(tmpdir(), "loreley-build-"));
  await buildAll(join(packageDir, "dist"));
  for (const folder of ["examples", "templates"]) symlinkSync(resolve(folder), join(packageDir, folder), "junction");
  project.provide("packageDir", packageDir);
  return () => rmSync(packageDir, { recursive: true, force: true });
}
