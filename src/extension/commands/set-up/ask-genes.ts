import {
  type Gene,
  type GeneProposal,
  type GeneSlot,
  proposeGenesIn,
  suggestGeneFiles,
  valuesQuestion,
} from "../../../api";
import { UserError } from "../../../contract";
import { clip, countOf } from "../../../present";
import { plainLine } from "../../plain-text";
import { askText, chooseMany, chooseOrType } from "../../questions";

const MAX_FILES_OFFERED = 2000;
const MAX_VALUE_CHARS = 60;

/** Asks for a file and its values, and then for another file. Ranges are taken as proposed: the config opens next. */
export async function askGenes(title: string, dir: string): Promise<GeneSlot[]> {
  const files = (await suggestGeneFiles(dir)).slice(0, MAX_FILES_OFFERED);
  const offered = files.map((file) => ({ value: file, label: file, icon: "file" }));
  const slots: GeneSlot[] = [];
  let placeholder = "Pick or type a file with values to tune";
  for (;;) {
    const done = { value: "", label: "Done", description: `tune ${countOf(slots.length, "value")}`, icon: "check" };
    const later = { value: "", label: "Choose values later", icon: "circle-slash" };
    const answer = await chooseOrType(title, placeholder, slots.length > 0 ? [done, ...offered] : [...offered, later]);
    if (answer === "") return slots;
    const file = answer.replaceAll("\\", "/");
    try {
      const known = slots.filter((slot) => slot.file === file).map(({ key }) => key);
      const proposals = (await proposeGenesIn(dir, file)).filter(({ key }) => !known.includes(key));
      for (const proposal of await chooseMany(title, `Tick the values to tune in ${file}`, proposals.map(toChoice))) {
        const { key, gene } = proposal;
        slots.push({ file, key, gene: gene.type === "choice" ? await askValues(proposal) : gene });
      }
      placeholder = slots.length > 0 ? "Go on, or add values from another file" : "Nothing was ticked. Pick a file";
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      placeholder = plainLine(error.message);
    }
  }
}

function toChoice(proposal: GeneProposal): { value: GeneProposal; label: string; description: string } {
  const { key, now, gene } = proposal;
  const range = gene.type === "choice" ? undefined : valuesQuestion(gene)?.proposed;
  const unit = ("unit" in gene && gene.unit) || "";
  const description = `now ${clip(now, MAX_VALUE_CHARS)}${range ? ` · try ${range} ${unit}` : ""}`;
  return { value: proposal, label: key, description };
}

export async function askValues({ key, now, gene }: GeneProposal): Promise<Gene> {
  const question = valuesQuestion(gene);
  if (!question) return gene;
  const { prompt, proposed, hint, read } = question;
  // A range is typed over, and values are added to.
  const value = gene.type === "choice" ? `${proposed}, ` : proposed;
  const isRange = gene.type === "int" || gene.type === "float";
  const typed = await askText({
    title: plainLine(`Tune ${key}, now ${clip(now, MAX_VALUE_CHARS)}`),
    prompt,
    value,
    valueSelection: [isRange ? 0 : value.length, value.length],
    validateInput: (text) => (read(text) ? null : hint),
  });
  return read(typed) ?? gene;
}
