import { select as selectElement } from "d3";
import type { Row } from "../../src/contract";
import { button, searchField } from "../controls";
import { el, fill, link, section, setText } from "../dom";
import { canAct, prefer, preferences, remember, select, send } from "../host";
import { type Column, columnsOf, matcher, orderOf, sorted } from "../listing";
import type { Model, Panel } from "../model";
import { count, plural } from "../wording";

/** As in tables.css. */
const ROW_PX = 24;
const VISIBLE_ROWS = 15;
const SPARE_ROWS = 5;

const STEPS: Readonly<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -VISIBLE_ROWS,
  PageDown: VISIBLE_ROWS,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

export function showInTable(filter: string): void {
  prefer({ filter });
  document.getElementById("candidates")?.scrollIntoView({ block: "nearest" });
}

/** Only the rows in view exist in the page. */
export function candidatesPanel(): Panel {
  const search = searchField("Filter candidates", (filter) => prefer({ filter }));
  const total = el("span", { class: "muted", role: "status" });
  const head = el("div", { role: "row", class: "row head", "aria-rowindex": "1" });
  const body = el("div", { role: "rowgroup", class: "rows" });
  const grid = el("div", { role: "grid", class: "grid", tabindex: "0", "aria-label": "Candidates" }, head, body);
  const exporter = button("export", "Export CSV", () =>
    send({ type: "export", ordinals: listed.map(({ ordinal }) => ordinal) }),
  );
  let listed: readonly Row[] = [];
  let columns: readonly Column[] = [];
  let query: string | null = null;
  // `cursor` runs ahead of `selected` while a key is held, since the selection comes back from the extension.
  let [selected, cursor]: [number | null, number | null] = [null, null];

  const indexOf = (ordinal: number | null | undefined) => listed.findIndex((row) => row.ordinal === ordinal);

  function drawRows(): void {
    const first = Math.max(0, Math.floor(grid.scrollTop / ROW_PX) - SPARE_ROWS);
    const window = listed.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS);
    selectElement(body)
      .selectAll<HTMLDivElement, Row>(".row")
      .data(window, ({ ordinal }) => ordinal)
      .join((enter) =>
        enter
          .append("div")
          .attr("role", "row")
          .on("click", (_, row) => choose(row))
          .on("dblclick", (_, row) => open(row)),
      )
      .attr("id", ({ ordinal }) => `job-${ordinal}`)
      .attr("class", ({ outcome }) => `row ${outcome}`)
      .attr("aria-rowindex", (_, index) => first + index + 2)
      .attr("aria-selected", ({ ordinal }) => ordinal === cursor)
      .style("top", (_, index) => `${(first + index) * ROW_PX}px`)
      .each(function (row) {
        fill(this, ...columns.map((column) => cell(column, row)));
      });
    if (window.some(({ ordinal }) => ordinal === cursor)) grid.setAttribute("aria-activedescendant", `job-${cursor}`);
    else grid.removeAttribute("aria-activedescendant");
  }

  function reveal(index: number): void {
    if (index < 0) return;
    const lowest = (index + 2) * ROW_PX - grid.clientHeight;
    grid.scrollTop = Math.min(index * ROW_PX, Math.max(lowest, grid.scrollTop));
  }

  function choose(row: Row): void {
    cursor = row.ordinal;
    select(row.ordinal);
    drawRows();
  }

  grid.addEventListener("scroll", drawRows, { passive: true });
  grid.addEventListener("scrollend", () => remember({ tableScroll: grid.scrollTop }));
  grid.addEventListener("keydown", (event) => {
    const step = event.key === "Enter" ? 0 : STEPS[event.key];
    if (event.target !== grid || step === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(listed.length - 1, indexOf(cursor) + step));
    const row = listed[index];
    if (!row) return;
    reveal(index);
    if (step === 0) open(row);
    else choose(row);
  });

  function draw(model: Model): void {
    const { filter, sort, tableScroll } = preferences();
    const topIndex = Math.floor(grid.scrollTop / ROW_PX);
    const topRow = grid.scrollTop > 0 ? listed[topIndex] : undefined;
    columns = columnsOf(model);
    const order = orderOf(columns, sort);
    listed = sorted([...model.rows.values()].filter(matcher(columns, filter)), order.column, order.descending);

    search.show(filter);
    setText(
      total,
      filter.trim() ? `${count(listed.length)} of ${plural(model.rows.size, "job")}` : plural(model.rows.size, "job"),
    );
    exporter.toggleAttribute("disabled", listed.length === 0);
    grid.style.setProperty("--columns", columns.map(({ width }) => width).join(" "));
    grid.classList.toggle("noisy", model.status.noisy);
    grid.setAttribute("aria-rowcount", String(listed.length + 1));
    body.style.height = `${listed.length * ROW_PX}px`;
    fill(head, ...columns.map((column) => heading(column, column === order.column ? order.descending : null)));

    // Rows that arrive above the ones being read must not push those away.
    const nextQuery = JSON.stringify([filter, sort]);
    if (nextQuery !== query) grid.scrollTop = query === null ? tableScroll : 0;
    else if (topRow && indexOf(topRow.ordinal) >= 0) grid.scrollTop += (indexOf(topRow.ordinal) - topIndex) * ROW_PX;
    if (model.selected !== selected) {
      cursor = selected = model.selected;
      if (query !== null && model.detail?.chosen) reveal(indexOf(cursor));
    }
    query = nextQuery;
    drawRows();
  }

  return {
    element: section("candidates", "Candidates", [total, search.element, canAct && exporter], grid),
    applies: (model) => model.rows.size > 0,
    draw,
  };
}

function open({ ordinal, values }: Row): void {
  if (canAct) send(values ? { type: "act", action: "diff", ordinal } : { type: "log", ordinal });
}

function heading(column: Column, descending: boolean | null): HTMLElement {
  const sort = () =>
    prefer({ sort: { column: column.id, descending: descending === null ? column.descending : !descending } });
  const direction = descending === null ? "none" : descending ? "descending" : "ascending";
  const attributes = { role: "columnheader", class: column.numeric ? "numeric" : "", "aria-sort": direction };
  return el("div", attributes, link(column.id, sort, column.title));
}

function cell(column: Column, row: Row): HTMLElement {
  const text = column.text(row);
  if (!column.numeric) return el("div", { role: "gridcell", class: column.id, title: text }, text);
  const aside = column.aside ? el("span", { class: "aside" }, ` ${column.aside(row)}`) : null;
  return el("div", { role: "gridcell", class: "numeric" }, text, aside);
}
