import { el, fill } from "../dom";

const GAP_PX = 14;
const tooltip = el("div", { id: "tooltip", role: "tooltip", hidden: "" });
const announcer = el("div", { class: "unseen", "aria-live": "polite" });
document.body.append(tooltip, announcer);
window.addEventListener("scroll", hideTooltip, { passive: true });
window.addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());

/** The position is in the viewport. */
export function showTooltip(x: number, y: number, [title, ...lines]: readonly string[]): void {
  fill(tooltip, el("strong", {}, title ?? ""), ...lines.map((line) => el("div", {}, line)));
  tooltip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth, offsetHeight } = tooltip;
  const left = x + GAP_PX + offsetWidth > clientWidth ? x - GAP_PX - offsetWidth : x + GAP_PX;
  const top = y + GAP_PX + offsetHeight > clientHeight ? y - GAP_PX - offsetHeight : y + GAP_PX;
  tooltip.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

export function hideTooltip(): void {
  tooltip.hidden = true;
}

/** Has a screen reader say what a tooltip would show. */
export function announce(lines: readonly string[]): void {
  announcer.textContent = lines.join(", ");
}
