import { existsSync } from "node:fs";
import { mkdir, unlink, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";
import { codeOf, type ToolCall, type ToolDescription, UserError } from "../../contract";
import { type DecodedText, encodeText } from "../../host";
import type { Workplace } from "../agent";
import { parseJson } from "../json";
import { MEASURE_TOOL } from "../measuring/protocol";
import { ConfinedFiles, readText, ToolRefusal } from "./confined-files";

const MAX_OUTPUT_CHARS = 20_000;
const MAX_MATCH_CHARS = 240;

export interface Tools {
  readonly descriptions: readonly ToolDescription[];
  /** A wrong call is answered with what was wrong, so that the model can mend it. */
  run(call: ToolCall): Promise<string>;
}

interface Context {
  readonly files: ConfinedFiles;
  readonly signal: AbortSignal;
}

interface Tool {
  readonly description: ToolDescription;
  run(input: string, context: Context): Promise<string>;
}

const file = z.string().describe("A file's path, relative to the working folder.");
const folder = z.string().default(".").describe("A folder, relative to the working folder.");

const READING_TOOLS = [
  tool("list_files", "Lists the files below a folder.", z.object({ path: folder }), ({ path }, context) =>
    bounded(listing(path, context), () => "list a subfolder"),
  ),
  tool(
    "read_file",
    "Reads a text file.",
    z.object({ path: file, start_line: z.coerce.number().min(1).default(1) }),
    async ({ path, start_line }, { files }) => {
      const lines = (await requireText(files.readable(path))).text.split(/\r?\n/).slice(start_line - 1);
      return bounded(lines, (shown) => `read on with start_line ${start_line + shown}`);
    },
  ),
  tool(
    "search",
    "Finds the lines that hold a text, in any case. It is not a regular expression.",
    z.object({ text: z.string().min(1), path: folder }),
    ({ text, path }, context) => bounded(matches(text, path, context), () => "narrow the search"),
  ),
];

const EDITING_TOOLS = [
  tool(
    "edit_file",
    "Replaces old_text, which must occur exactly once in the file, by new_text.",
    z.object({ path: file, old_text: z.string().min(1), new_text: z.string() }),
    async ({ path, old_text, new_text }, { files }) => {
      const real = files.writable(path);
      const old = await requireText(real);
      // The model reads every line end as a line feed, and a file may have both kinds.
      const pattern = old_text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\r?\n/g, "\\r?\\n");
      const parts = old.text.split(new RegExp(pattern));
      if (parts.length !== 2) throw new ToolRefusal(`old_text occurs ${parts.length - 1} times, and must occur once.`);
      await writeFile(real, encodeText({ ...old, text: parts.join(withLineEndsOf(old, new_text)) }, path));
      return `Edited ${path}.`;
    },
  ),
  tool(
    "write_file",
    "Creates a file, or replaces all of it.",
    z.object({ path: file, content: z.string() }),
    async ({ path, content }, { files }) => {
      const real = files.writable(path);
      const old = existsSync(real) ? await readText(real) : null;
      await mkdir(dirname(real), { recursive: true });
      await writeFile(real, old ? encodeText({ ...old, text: withLineEndsOf(old, content) }, path) : content);
      return `Wrote ${path}.`;
    },
  ),
  tool("delete_file", "Deletes a file.", z.object({ path: file }), async ({ path }, { files }) => {
    await unlink(files.writable(path));
    return `Deleted ${path}.`;
  }),
];

export interface ToolOptions {
  readonly canEdit: boolean;
  readonly signal: AbortSignal;
  readonly measure?: (() => Promise<string>) | undefined;
}

export function createTools(place: Workplace, { canEdit, signal, measure }: ToolOptions): Tools {
  const measuring = measure ? [tool(MEASURE_TOOL.name, MEASURE_TOOL.description, z.object({}), measure)] : [];
  const tools = [...READING_TOOLS, ...(canEdit ? EDITING_TOOLS : []), ...measuring];
  const context = { files: new ConfinedFiles(place), signal };
  return {
    descriptions: tools.map(({ description }) => description),
    async run({ name, input }) {
      const chosen = tools.find(({ description }) => description.name === name);
      if (!chosen) return `Error: the tools are ${tools.map(({ description }) => description.name).join(", ")}.`;
      try {
        return await chosen.run(input, context);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ToolRefusal || error instanceof UserError) return `Error: ${error.message}`;
        const code = codeOf(error);
        if (code === undefined) throw error;
        // The system's message would name the worktree's path.
        return `Error: ${code === "ENOENT" ? "there is no such file or folder" : code}.`;
      }
    },
  };
}

function tool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input, context: Context) => Promise<string>,
): Tool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: "input" });
  return {
    description: { name, description, inputSchema },
    async run(json, context) {
      const input = parseJson(json, schema);
      if (input === null) throw new ToolRefusal(`the arguments must be JSON that fits ${JSON.stringify(inputSchema)}`);
      return run(input, context);
    },
  };
}

async function* listing(path: string, { files }: Context): AsyncGenerator<string> {
  for await (const real of files.walk(files.readable(path))) yield files.nameOf(real);
}

async function* matches(text: string, path: string, { files, signal }: Context): AsyncGenerator<string> {
  const wanted = text.toLowerCase();
  for await (const real of files.walk(files.readable(path))) {
    signal.throwIfAborted();
    const lines = (await readText(real))?.text.split("\n") ?? [];
    for (const [index, line] of lines.entries()) {
      if (!line.toLowerCase().includes(wanted)) continue;
      yield `${files.nameOf(real)}:${index + 1}: ${line.trim().slice(0, MAX_MATCH_CHARS)}`;
    }
  }
}

async function bounded(lines: Iterable<string> | AsyncIterable<string>, advise: (shown: number) => string) {
  const shown: string[] = [];
  let chars = 0;
  for await (const line of lines) {
    chars += line.length + 1;
    if (chars > MAX_OUTPUT_CHARS) {
      if (shown.length === 0) shown.push(line.slice(0, MAX_OUTPUT_CHARS));
      return `${shown.join("\n")}\n(There is more: ${advise(shown.length)}.)`;
    }
    shown.push(line);
  }
  return shown.join("\n") || "(Nothing.)";
}

async function requireText(path: string): Promise<DecodedText> {
  const decoded = await readText(path);
  if (decoded === null) throw new ToolRefusal("that is not a text file of at most 2 MiB.");
  return decoded;
}

function withLineEndsOf(old: DecodedText, text: string): string {
  return old.text.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
}
