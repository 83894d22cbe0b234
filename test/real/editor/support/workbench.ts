import type { FrameLocator, Locator, Page } from "playwright-core";

const THEMES = {
  light: ["Light Modern", "vs"],
  dark: ["Dark Modern", "vs-dark"],
  "high-contrast": ["Dark High Contrast", "hc-black"],
  "high-contrast-light": ["Light High Contrast", "hc-light"],
} as const;

export type Theme = keyof typeof THEMES;

/** One window of VS Code, driven as a user would. Readers return text, to be awaited with `expect.poll`. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** Runs a command from the palette by its whole label, such as "Loreley: Start Experiment". */
  async command(label: string): Promise<void> {
    // A command is listed only once its extension is known and its condition holds, and the list does not refresh.
    for (let attempt = 1; ; attempt++) {
      await this.page.locator(".part.statusbar").focus();
      await this.page.keyboard.press("F1");
      await this.quickInput().fill(`>${label}`);
      const row = this.quickRows().filter({ has: this.page.getByText(label, { exact: true }) });
      try {
        return await row.first().click({ timeout: 3000 });
      } catch (error) {
        if (attempt === 20) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Waits for the quick pick or input box whose title or placeholder holds `text`. */
  async asked(text: string): Promise<void> {
    const widget = this.page.locator(".quick-input-widget");
    const title = widget.locator(".quick-input-title", { hasText: text });
    await title.or(widget.getByPlaceholder(text)).filter({ visible: true }).first().waitFor();
  }

  async pick(label: string | RegExp): Promise<void> {
    await this.quickRows().filter({ hasText: label }).first().click();
  }

  /** Accepts the open input box or quick pick, after typing `text` into it. */
  async answer(text?: string): Promise<void> {
    if (text !== undefined) await this.quickInput().fill(text);
    await this.quickInput().press("Enter");
  }

  async choices(): Promise<string[]> {
    return (await this.quickRows().allInnerTexts()).map(oneLine);
  }

  /** Shows Loreley's side bar. */
  async showSidebar(): Promise<void> {
    const tab = this.page.locator(".activitybar .action-item", { has: this.page.locator('a[aria-label^="Loreley"]') });
    if ((await tab.getAttribute("aria-selected")) !== "true") await tab.click();
  }

  /** A view of the side bar, by its title. */
  view(title: string): Locator {
    return this.page.locator(".sidebar .pane", { has: this.page.locator(".pane-header .title", { hasText: title }) });
  }

  /** The rows on screen, one a line and indented by depth: the label, then " | " and the description. */
  async tree(title: string): Promise<string> {
    const lines = await this.view(title)
      .getByRole("treeitem")
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => Number(a.getAttribute("data-index")) - Number(b.getAttribute("data-index")))
          .map((row) => {
            const texts = [".label-name", ".label-description"].map((part) => row.querySelector(part)?.textContent);
            return "  ".repeat(Number(row.getAttribute("aria-level")) - 1) + texts.filter(Boolean).join(" | ");
          }),
      );
    return lines.join("\n");
  }

  row(title: string, text: string | RegExp): Locator {
    return this.view(title).getByRole("treeitem").filter({ hasText: text }).first();
  }

  async contextMenu(target: Locator, label: string): Promise<void> {
    // An editor that is still opening takes the focus, which closes the menu.
    for (let attempt = 1; ; attempt++) {
      await target.click({ button: "right" });
      try {
        // A menu ignores the mouse in its first moments, but not the keyboard.
        await this.page.getByRole("menuitem", { name: label }).hover({ timeout: 5000 });
        break;
      } catch (error) {
        if (attempt === 10) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
    await this.page.keyboard.press("Enter");
  }

  statusItem(): Locator {
    return this.page.locator('.statusbar-item[id="loreley.loreley.status"]');
  }

  /** The text of Loreley's status-bar item; empty while it is hidden. */
  async statusBar(): Promise<string> {
    return oneLine((await this.statusItem().allInnerTexts()).join());
  }

  async notifications(): Promise<string[]> {
    return (await this.page.locator(".notification-list-item-message").allInnerTexts()).map(oneLine);
  }

  /** Presses a button of a notification, a dialog or a welcome view. */
  async press(label: string): Promise<void> {
    await this.page.locator(".monaco-button").getByText(label, { exact: true }).first().click();
  }

  async openFile(name: string): Promise<void> {
    await this.page.locator(".part.statusbar").focus();
    await this.page.keyboard.press("Control+P");
    await this.quickInput().fill(name);
    await this.pick(name.replace(/:.*/, ""));
  }

  async activeTab(): Promise<string> {
    return (await this.page.locator(".editor-group-container.active .tab.active .label-name").allInnerTexts()).join();
  }

  /** The lines on screen in text editors, on both sides of any diff. */
  async editorText(): Promise<string> {
    const lines = await this.page.locator(".part.editor .view-line").filter({ visible: true }).allInnerTexts();
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  /** The document inside the one webview. */
  webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async setTheme(theme: Theme): Promise<void> {
    const [name, className] = THEMES[theme];
    await this.command("Preferences: Color Theme");
    await this.asked("Select Color Theme");
    await this.quickInput().fill(name);
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  async resize(width: number, height: number): Promise<void> {
    await this.page.setViewportSize({ width, height });
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path });
  }

  async reload(): Promise<void> {
    await this.navigatedBy(() => this.command("Developer: Reload Window"));
  }

  /** In a browser, VS Code now and then opens a new .code-workspace without its folders, and keeps it so until a reload. */
  async foldersShown(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.page.locator(".explorer-folders-view").waitFor({ timeout: 15_000 });
      } catch (error) {
        if (attempt === 5) throw error;
        await this.navigatedBy(() => this.page.reload());
      }
    }
  }

  /** Waits for the window that `action` loads in place of this one. */
  async navigatedBy(action: () => Promise<unknown>): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), action()]);
    await this.page.locator(".part.statusbar .statusbar-item").first().waitFor();
  }

  private quickInput(): Locator {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  private quickRows(): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row").filter({ visible: true });
  }
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
