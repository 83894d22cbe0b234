import { afterAll, beforeAll, expect, inject, onTestFinished, vi } from "vitest";
import { type Editor, type EditorOptions, startEditor } from "./editor";

/** One editor for a test file. Each test opens windows of its own; a failed one leaves screenshots in .cache/editor. */
export function useEditor(options: EditorOptions = {}) {
  // A scenario has many steps, and on a busy machine each takes several times as long.
  vi.setConfig({ testTimeout: 400_000 });
  let editor: Editor;
  let opened = 0;
  beforeAll(async () => {
    editor = await startEditor({ packageDir: inject("packageDir"), ...options });
  });
  afterAll(() => editor?.close());
  return {
    running: () => editor,
    async open(path: string) {
      const window = await editor.open(path);
      const number = ++opened;
      onTestFinished(async ({ task }) => {
        if (window.page.isClosed()) return;
        if (task.result?.state === "fail")
          await window.screenshot(`.cache/editor/${task.name.replace(/\W+/g, "-")}-${number}.png`);
        await window.page.close();
      });
      return window;
    },
  };
}

/** An expectation that waits for the window to catch up. */
export function eventually<T>(read: () => T | Promise<T>, timeout = 60_000) {
  return expect.poll(read, { timeout, interval: 150 });
}
