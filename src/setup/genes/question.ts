// How the editor and the command line ask for a gene's values, in one line of text.

import { genesSchema } from "../../contract";
import type { ChoiceGene, FlagsGene, Gene, NumberGene } from "../../search";

export interface ValuesQuestion {
  readonly prompt: string;
  /** The proposal, as it would be typed. */
  readonly proposed: string;
  /** What to say to an answer that `read` refuses. */
  readonly hint: string;
  read(typed: string): Gene | null;
}

/** Null for a gene that leaves nothing to ask. */
export function valuesQuestion(gene: Gene): ValuesQuestion | null {
  if (gene.type === "int" || gene.type === "float") return rangeQuestion(gene);
  if (gene.type === "choice") return choiceQuestion(gene);
  return gene.type === "flags" ? flagsQuestion(gene) : null;
}

function rangeQuestion(gene: NumberGene): ValuesQuestion {
  const { unit } = gene;
  return {
    prompt: `The range to search${unit ? `, in ${unit}` : ""}. A decimal point allows fractions.`,
    proposed: `${gene.min} to ${gene.max}`,
    hint: 'Enter the lowest and the highest value, as in "8 to 512".',
    read(typed) {
      const [min = Number.NaN, max = Number.NaN, ...more] = typed
        .trim()
        .split(/\s+to\s+|\s+/)
        .map(Number);
      if (more.length > 0 || !(min < max && Number.isFinite(max - min))) return null;
      const isWhole = gene.type === "int" && !typed.includes(".") && [min, max].every(Number.isSafeInteger);
      return {
        type: isWhole ? "int" : "float",
        min,
        max,
        ...(gene.log && min > 0 && { log: true }),
        ...(unit && { unit }),
      };
    },
  };
}

function choiceQuestion(gene: ChoiceGene): ValuesQuestion {
  return {
    prompt: "The values to choose from, with commas between them.",
    proposed: gene.values.join(", "),
    hint: "Name at least two values.",
    read(typed) {
      const values = [...new Set(typed.split(",").map((value) => value.trim()))].filter(Boolean);
      return values.length < 2 ? null : { type: "choice", values };
    },
  };
}

function flagsQuestion(gene: FlagsGene): ValuesQuestion {
  return {
    prompt: "The flags to try, with spaces between them. Join alternatives with |.",
    proposed: gene.options.map((option) => [option].flat().join("|")).join(" "),
    hint: 'Name each flag once and without quotes, as in "-O2|-O3 -flto".',
    read(typed) {
      const words = typed.trim().split(/\s+/);
      const read: Gene = { type: "flags", options: words.map((word) => (word.includes("|") ? word.split("|") : word)) };
      return genesSchema.safeParse({ file: { key: read } }).success ? read : null;
    },
  };
}
