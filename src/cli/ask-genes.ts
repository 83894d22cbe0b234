import {
  at,
  type Gene,
  type GeneProposal,
  type GeneSlot,
  proposeGenesIn,
  suggestGeneFiles,
  valuesQuestion,
} from "../api";
import { UserError } from "../contract";
import { clip } from "../present";
import type { Dialogue } from "./interview";
import { table } from "./output";

const MAX_FILES_SUGGESTED = 5;
const MAX_VALUES_LISTED = 100;
const MAX_VALUE_CHARS = 50;

/** Asks for a file, its values and their ranges, and then for another file. */
export async function askGenes(dir: string, dialogue: Dialogue): Promise<GeneSlot[]> {
  const likely = await suggestGeneFiles(dir);
  const slots: GeneSlot[] = [];
  const asked = new Set<string>();
  for (;;) {
    const others = likely.filter((file) => !asked.has(file)).slice(0, MAX_FILES_SUGGESTED);
    const answer = await (slots.length === 0
      ? dialogue.ask("File with values to tune", others)
      : dialogue.ask("Another file", ["none", ...others]));
    if (answer === "") return slots;
    const file = answer.replaceAll("\\", "/").replace(/^\.\//, "");
    asked.add(file);
    const proposals = await proposeGenesIn(dir, file).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      dialogue.tell(error.message);
      return [];
    });
    for (const proposal of await askWhich(proposals, dialogue)) {
      const gene = await askValues(proposal, dialogue);
      if (gene) slots.push({ file, key: proposal.key, gene });
    }
  }
}

async function askWhich(proposals: readonly GeneProposal[], { ask, tell }: Dialogue): Promise<GeneProposal[]> {
  if (proposals.length === 0) return [];
  const rows = proposals.map(({ key, now }, index) => [String(index + 1), key, clip(now, MAX_VALUE_CHARS)]);
  tell(table(rows.slice(0, MAX_VALUES_LISTED)));
  if (rows.length > MAX_VALUES_LISTED) tell(`and ${rows.length - MAX_VALUES_LISTED} more, which you can name`);
  const placeOf = (word: string): number => rows.findIndex(([number, key]) => word === number || word === key);
  for (;;) {
    const answer = await ask("Values to tune, by number or name", rows.length === 1 ? ["1"] : []);
    const words = answer.split(/[\s,]+/).filter(Boolean);
    const unknown = words.find((word) => placeOf(word) < 0);
    if (unknown === undefined) return [...new Set(words.map(placeOf))].map((place) => at(proposals, place));
    tell(`"${unknown}" is not in the list.`);
  }
}

/** Null when the user leaves the value out after all. */
async function askValues({ key, gene }: GeneProposal, { ask, tell }: Dialogue): Promise<Gene | null> {
  const question = valuesQuestion(gene);
  if (!question) return gene;
  for (;;) {
    const answer = await ask(`${key}: ${question.prompt}`, [question.proposed]);
    const read = question.read(answer);
    if (read || answer === "") return read;
    tell(question.hint);
  }
}
