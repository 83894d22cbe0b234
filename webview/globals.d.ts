declare module "*.css";

/** VS Code gives this to a webview, which may call it once. A browser has none. */
declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};
