import { readFile } from "node:fs/promises";
import { type ConfigPlace, codeOf, locateInConfig } from "../contract";
import { decodeText } from "../host";

/** Adds the file, line and column to a place that names only a key of the config at `file`. */
export async function completePlace(place: ConfigPlace, file: string): Promise<ConfigPlace> {
  if (place.file) return place;
  try {
    return { ...place, file, ...locateInConfig(decodeText(await readFile(file)).text, place.key) };
  } catch (error) {
    // The config may have been removed during the run.
    if (!codeOf(error)) throw error;
    return { ...place, file };
  }
}
