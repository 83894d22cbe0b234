import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../../src/contract/config/parse";
import { gatherRecords } from "../../src/records/gather";
import { scratchFolder } from "../support/repository";

export function configOf(genes, records = {}, rest = {}) {
  const objectives = [{ name: "quality", direction: "max" }];
  const file = { objectives, evaluator: { records }, genes: { "config.json": genes }, ...rest };
  return parseConfig(JSON.stringify(file), "loreley.json");
}

/** Gathers a config's records in a folder that holds `content` as the file that it names. */
export function gather(config, content?, env = {}) {
  const dir = scratchFolder();
  const { records } = config.evaluator;
  if (content !== undefined) writeFileSync(join(dir, records.file), content);
  return gatherRecords({ config, workspace: { dir, stateDir: join(dir, "state") } }, records, env, []);
}
