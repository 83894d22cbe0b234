// The only file that knows the toolkit, which is archived upstream and may have to be replaced.
import {
  type Dropdown,
  provideVSCodeDesignSystem,
  type TextField,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { el, fill } from "./dom";
import { prefer, preferences } from "./host";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField());

export function button(key: string, label: string, action: () => void, primary = false): HTMLElement {
  const element = el("vscode-button", { appearance: primary ? "primary" : "secondary", "data-key": key }, label);
  element.addEventListener("click", action);
  return element;
}

export interface SearchField {
  readonly element: HTMLElement;
  show(value: string): void;
}

export function searchField(label: string, changed: (value: string) => void): SearchField {
  const element = el("vscode-text-field", { placeholder: label }, label) as TextField;
  element.addEventListener("input", () => changed(element.value));
  return {
    element,
    show(value) {
      element.value = value;
    },
  };
}

export interface Chooser {
  readonly element: HTMLElement;
  /** Offers these, and returns the one that the user chose, else the one at `fallback`. One alone is not shown. */
  choose<T extends { readonly name: string }>(options: readonly T[], fallback?: number): T;
}

/** A dropdown whose choice is kept in the preferences under `key`. */
export function chooser(key: string, label: string): Chooser {
  const element = el("span", { class: "chooser" });
  let offered = "";
  return {
    element,
    choose(options, fallback = 0) {
      const chosen = options.find(({ name }) => name === preferences().choices[key]) ?? options[fallback] ?? options[0];
      if (!chosen) throw new RangeError(`Nothing to choose for ${label}`);
      element.hidden = options.length < 2;
      const names = options.map(({ name }) => name);
      if (JSON.stringify(names) !== offered) {
        offered = JSON.stringify(names);
        fill(element, el("span", { "aria-hidden": "true" }, label), dropdown(key, label, names, chosen.name));
      }
      return chosen;
    },
  };
}

function dropdown(key: string, label: string, names: readonly string[], chosen: string): HTMLElement {
  const options = names.map((value) =>
    el("vscode-option", value === chosen ? { value, selected: "" } : { value }, value),
  );
  const element = el("vscode-dropdown", { "aria-label": label, "data-key": key }, ...options) as Dropdown;
  element.addEventListener("change", () => prefer({ choices: { ...preferences().choices, [key]: element.value } }));
  return element;
}
