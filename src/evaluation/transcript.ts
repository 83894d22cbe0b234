import { decodeOutput } from "../host";

const MAX_LOG_CHARS = 64_000;
const MAX_ENTRY_CHARS = 16_000;

/** A job's log: its first entries and its last, where a failure shows. */
export class Transcript {
  private head = "";
  private tail = "";
  private droppedChars = 0;

  constructor(private readonly mask: (text: string) => string) {}

  add(entry: string): void {
    const text = `${shorten(this.mask(entry).trimEnd(), MAX_ENTRY_CHARS)}\n`;
    if (this.tail === "" && this.head.length + text.length <= MAX_LOG_CHARS / 2) {
      this.head += text;
      return;
    }
    const tail = this.tail + text;
    this.tail = tail.slice(this.head.length - MAX_LOG_CHARS);
    this.droppedChars += tail.length - this.tail.length;
  }

  text(): string {
    return this.head + (this.droppedChars > 0 ? gap(this.droppedChars) : "") + this.tail;
  }
}

/** A command's output as plain text, without colour codes and other control characters. */
export function plainText(output: Uint8Array): string {
  return decodeOutput(output)
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trimEnd();
}

/** Keeps a text's start, where a compiler says what is wrong, and more of its end, where most other tools do. */
export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const headChars = Math.floor(maxChars / 4);
  return text.slice(0, headChars) + gap(text.length - maxChars) + text.slice(headChars - maxChars);
}

function gap(chars: number): string {
  return `\n[${chars} characters left out]\n`;
}
