// Reads and writes the values of genes in files, and leaves every other byte as it is.

export { type FoundGene, findGeneAt, findGenes } from "./find";
export { readEnv } from "./formats/env";
export { readGenes } from "./gene-file";
export { findGeneFaults, unlessGeneFault, withGenomeReader } from "./genomes";
export { truthOf, untypedReadings } from "./spelling";
export { isGeneFault, TreeGenes } from "./tree-genes";
