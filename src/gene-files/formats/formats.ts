import type { Format } from "../nodes";
import { cmakeFormat } from "./cmake";
import { directivesFormat } from "./directives";
import { dockerfileFormat } from "./dockerfile";
import { envFormat } from "./env";
import { iniFormat, propertiesFormat } from "./ini";
import { jsonFormat, unnamedJsonFormat } from "./json";
import { makeFormat } from "./make";
import { sourceFormats, unknownFormat } from "./source/format";
import { tomlFormat } from "./toml";
import { xmlFormat } from "./xml";
import { yamlFormat } from "./yaml";

/** The first that matches reads the file. */
const FORMATS: readonly Format[] = [
  jsonFormat,
  yamlFormat,
  tomlFormat,
  envFormat,
  unnamedJsonFormat,
  propertiesFormat,
  xmlFormat,
  makeFormat,
  cmakeFormat,
  ...sourceFormats,
  dockerfileFormat,
  directivesFormat,
  iniFormat,
];

export function formatOf(path: string, text: string): Format {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  return FORMATS.find((format) => format.matches(name, text)) ?? unknownFormat;
}
