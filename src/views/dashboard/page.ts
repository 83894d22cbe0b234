import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { PageData } from "../../contract";

export interface PageSources {
  readonly script: string;
  readonly styles: string;
  /** The origin from which the styles come. */
  readonly cspSource: string;
  /** The session's id, which the page keeps in its state. */
  readonly experiment: string;
}

/** The editor's empty page, which the script fills. It may load its script and its styles, and nothing else. */
export function pageHtml({ script, styles, cspSource, experiment }: PageSources): string {
  const nonce = randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    ${head("Loreley", nonce, `style-src ${cspSource} 'nonce-${nonce}'`)}
    <link rel="stylesheet" href="${escaped(styles)}">
  </head>
  <body data-experiment="${escaped(experiment)}">
    <script nonce="${nonce}" src="${escaped(script)}"></script>
  </body>
</html>`;
}

/** The same for a browser, with the script, the styles and `data` inside. Only a live page may make a request. */
export async function browserPageHtml(packageDir: string, name: string, data: PageData): Promise<string> {
  const nonce = randomUUID();
  const bundle = (file: string): Promise<string> => readFile(join(packageDir, "dist", file), "utf8");
  const policy = `style-src 'nonce-${nonce}'; img-src data:; connect-src ${data.kind === "live" ? "'self'" : "'none'"}`;
  // Without a "<", no text in the data can end its element.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return `<!DOCTYPE html>
<html lang="en" class="browser">
  <head>
    ${head(`Loreley: ${name}`, nonce, policy)}
    <link rel="icon" href="data:,">
    <style nonce="${nonce}">${await bundle("dashboard.css")}</style>
  </head>
  <body>
    <noscript>This page draws its results with JavaScript. Save it and open it in a browser.</noscript>
    <script type="application/json" id="data">${json}</script>
    <script nonce="${nonce}">${await bundle("dashboard.js")}</script>
  </body>
</html>
`;
}

function head(title: string, nonce: string, allowed: string): string {
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; ${allowed}; script-src 'nonce-${nonce}'`;
  return `<meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${escaped(policy)}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${escaped(title)}</title>`;
}

function escaped(text: string): string {
  return text.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
