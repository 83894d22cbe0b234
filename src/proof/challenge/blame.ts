import type { Sample } from "../../evaluation";
import type { EditFact } from "../../search";

export type EditSpan = Pick<EditFact, "job" | "base" | "commit" | "reasons">;

/**
 * The edits that bring a wrong output about: after each, the output is neither the root's nor what it was before.
 * There is none when only their combination is wrong.
 */
export async function findCulprits(
  edits: readonly EditSpan[],
  expected: Sample,
  sampleOf: (commit: string) => Promise<Sample>,
): Promise<EditSpan[]> {
  const describe = ({ output, failure }: Sample): string => `${failure?.reason} ${output}`;
  const known = new Map<string, string>();
  const behaviourOf = async (commit: string): Promise<string> => {
    const behaviour = known.get(commit) ?? describe(await sampleOf(commit));
    known.set(commit, behaviour);
    return behaviour;
  };
  const culprits: EditSpan[] = [];
  for (const edit of edits) {
    const after = await behaviourOf(edit.commit);
    if (after !== describe(expected) && after !== (await behaviourOf(edit.base))) culprits.push(edit);
  }
  return culprits;
}
