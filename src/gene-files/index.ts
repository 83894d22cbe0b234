// Reads and writes the values of genes in files, and leaves every other byte as it is.

export { type FoundGene, findGeneAt, readGenes } from "./gene-file";
export { isGeneFault, unlessGeneFault, withGenomeReader } from "./genomes";
export { readEnv } from "./settings-lines";
export { truthOf, untypedReadings } from "./spelling";
export { TreeGenes } from "./tree-genes";
