import { randomUUID } from "node:crypto";

export interface PageSources {
  readonly script: string;
  readonly styles: string;
  /** The origin from which the styles come. */
  readonly cspSource: string;
  /** The session's id, which the page keeps in its state. */
  readonly experiment: string;
}

/** The empty page that the script fills. It may load its script and its styles, and nothing else. */
export function pageHtml({ script, styles, cspSource, experiment }: PageSources): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${cspSource} 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${attribute(policy)}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Loreley</title>
    <link rel="stylesheet" href="${attribute(styles)}">
  </head>
  <body data-experiment="${attribute(experiment)}">
    <script nonce="${nonce}" src="${attribute(script)}"></script>
  </body>
</html>`;
}

function attribute(text: string): string {
  return text.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
