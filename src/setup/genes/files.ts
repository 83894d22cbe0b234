import { openProject } from "../ecosystems/project";

/** The likeliest first. */
const KINDS = [
  /(?:^|\/)[^/]*(?:tun(?:e|ing)|param|knob)[^/]*$/i,
  /\.(?:conf|cnf|ini|properties|env)$/i,
  /(?:^|\/)(?:(?:gnu)?makefile|cmakelists\.txt)$|\.(?:mk|cmake)$/i,
  /(?:^|\/)[^/]*(?:config|settings|options|constants)[^/]*$/i,
  /\.(?:ya?ml|toml|jsonc?|cfg|xml)$|(?:^|\/)dockerfile$/i,
  /\.(?:[ch](?:pp|c)?|cu|cs|[cm]?[jt]s|py|rs|go|java|kt|rb|sh|swift|zig|lua|jl|php)$/i,
];
/** Lock files, Loreley's own configs, and what lies in hidden or borrowed folders. */
const UNLIKELY = /lock\.(?:json|yaml)$|loreley\.json$|(?:^|\/)(?:\.[^/]*|vendor|node_modules|third_party)\//i;

/** The tracked files below `dir` that may hold values to tune, the likeliest first. */
export async function suggestGeneFiles(dir: string): Promise<string[]> {
  return (await openProject(dir)).files
    .map((file) => ({ file, kind: KINDS.findIndex((kind) => kind.test(file)), depth: file.split("/").length }))
    .filter(({ file, kind }) => kind >= 0 && !UNLIKELY.test(file))
    .sort((a, b) => a.kind - b.kind || a.depth - b.depth)
    .map(({ file }) => file);
}
