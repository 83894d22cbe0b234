import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_FILE_NAME, parseConfig } from "../contract";
import { readGenes } from "../gene-files";
import { layoutOf, type Sample, sampleRecords } from "../records";
import type { GeneValue } from "../search";
import { createStarter, type Example, listStarters } from "./examples";

/** In each template: the root's genes, and the description of its synthetic records. */
const GENE_FILE = "config.json";
const SAMPLE_FILE = "synthetic.json";

type Values = Readonly<Record<string, GeneValue>>;

export function listTemplates(packageDir: string): Promise<Example[]> {
  return listStarters(packageDir, "template");
}

/** Like `createExample`. The sample records are generated from the template's description of them. */
export function createTemplate(packageDir: string, name: string, dir: string): Promise<void> {
  return createStarter(packageDir, "template", name, dir, () => writeSampleRecords(dir));
}

async function writeSampleRecords(dir: string): Promise<void> {
  const read = (file: string): Promise<string> => readFile(join(dir, file), "utf8");
  const config = parseConfig(await read(CONFIG_FILE_NAME), CONFIG_FILE_NAME);
  const { records } = config.evaluator;
  if (!records?.file) throw new RangeError("A template must name its file of records");
  const { genes } = config.search;
  const sample = JSON.parse(await read(SAMPLE_FILE)) as Omit<Sample, "optimum"> & { readonly optimum: Values };
  const optimum = genes.map(({ key }) => sample.optimum[key] ?? "");
  const root = readGenes(GENE_FILE, await readFile(join(dir, GENE_FILE)), genes);
  const csv = sampleRecords(layoutOf(config, records), root, { ...sample, optimum });
  await writeFile(join(dir, records.file), csv);
}
