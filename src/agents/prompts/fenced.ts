/** The fence is longer than any in the text, so quoted text cannot close it and pass for part of our prompt. */
export function fenced(text: string, language = ""): string {
  return `\`\`\`\`${language}\n${text.trimEnd().replace(/`{4,}/g, "```")}\n\`\`\`\``;
}
