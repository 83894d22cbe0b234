import type { GitObjects } from "./objects";

export const COMMIT_AUTHOR: { readonly name: string; readonly email: string } = {
  name: "Loreley",
  email: "loreley@loreley.invalid",
};

export interface CommitContent {
  readonly tree: string;
  readonly parents: readonly string[];
  /** Since the epoch. */
  readonly seconds: number;
  readonly message: string;
}

/** The id follows from the content alone: no clock, time zone or git setting has a part in it. */
export function writeCommit(objects: GitObjects, { tree, parents, seconds, message }: CommitContent): Promise<string> {
  const signature = `${COMMIT_AUTHOR.name} <${COMMIT_AUTHOR.email}> ${seconds} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((id) => `parent ${id}`),
    `author ${signature}`,
    `committer ${signature}`,
  ];
  return objects.write("commit", `${headers.join("\n")}\n\n${message.replaceAll("\0", "").trim()}\n`);
}

/** `commit` must name a commit, not a tag of one. */
export async function readCommit(objects: GitObjects, commit: string): Promise<CommitContent> {
  const text = (await objects.read(commit)).toString("utf8");
  const [head = "", ...paragraphs] = text.split("\n\n");
  const values = (name: string): string[] =>
    head.split("\n").flatMap((line) => (line.startsWith(`${name} `) ? [line.slice(name.length + 1)] : []));
  return {
    tree: values("tree")[0] ?? "",
    parents: values("parent"),
    seconds: Number(/> (\d+) /.exec(values("committer")[0] ?? "")?.[1] ?? 0),
    message: paragraphs.join("\n\n"),
  };
}

export function subjectOf(message: string): string {
  return message.trimStart().split(/\r?\n/, 1)[0] ?? "";
}
