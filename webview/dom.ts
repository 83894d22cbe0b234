// All text reaches the page through text nodes and attributes; nothing is ever parsed as markup.
export type Child = Node | string | null | false;

export function el(tag: string, attributes: Readonly<Record<string, string>> = {}, ...children: Child[]): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

const shown = new WeakMap<Element, string>();

/**
 * Replaces the children unless they would look the same, so that a live update disturbs no click or text selection.
 * Focus moves to the new element with the same `data-key`, which must also tell apart what the elements do.
 */
export function fill(container: HTMLElement, ...children: Child[]): void {
  const next = el("div", {}, ...children);
  const markup = new XMLSerializer().serializeToString(next);
  if (shown.get(container) === markup) return;
  shown.set(container, markup);
  const focused = container.contains(document.activeElement) ? document.activeElement?.getAttribute("data-key") : null;
  container.replaceChildren(...next.childNodes);
  if (focused)
    container.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A titled region of the page, with its controls beside the title. */
export function section(id: string, title: string, controls: Child[], ...body: Child[]): HTMLElement {
  const heading = el("h2", { id: `${id}-title` }, title);
  const header = el("header", {}, heading, el("div", { class: "controls" }, ...controls));
  return el("section", { id, "aria-labelledby": heading.id }, header, ...body);
}

/** Text that acts, inside a sentence or a list. */
export function link(key: string, action: () => void, ...children: Child[]): HTMLElement {
  const element = el("button", { type: "button", class: "link", "data-key": key }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** A small table whose first column names its rows. */
export function table(label: string, headings: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  const cell = (child: Child, column: number) =>
    column === 0 ? el("th", { scope: "row" }, child) : el("td", {}, child);
  return el(
    "table",
    { "aria-label": label },
    el("thead", {}, el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map(cell)))),
  );
}

const SVG = "http://www.w3.org/2000/svg";

export function svg(tag: string, attributes: Readonly<Record<string, string | number>>, ...children: Node[]): Element {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** A bar of consecutive segments, each a share of the whole width. Its numbers must stand beside it as text. */
export function bar(segments: readonly { readonly kind: string; readonly share: number }[]): Element {
  let start = 0;
  const rects = segments.map(({ kind, share }) => {
    const rect = svg("rect", { class: kind, x: `${start * 100}%`, width: `${share * 100}%`, height: "100%" });
    start += share;
    return rect;
  });
  return svg("svg", { class: "bar", "aria-hidden": "true" }, ...rects);
}

export function legend(entries: readonly (readonly [mark: string, label: string])[]): HTMLElement {
  const items = entries.map(([mark, label]) => el("li", {}, el("span", { class: `mark ${mark}` }), label));
  return el("ul", { class: "legend", "aria-label": "Legend" }, ...items);
}
