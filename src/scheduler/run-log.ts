import type { StoredRun } from "../contract";
import type { SchedulerParts } from "./parts";

const MAX_WARNINGS = 20;
/** The running time that a crash can lose. */
const SAVE_INTERVAL_MS = 2000;

/** Keeps the stored record of the run up to date, and tells the front end what it should say. */
export class RunLog {
  private unsavedMs = 0;

  constructor(private readonly parts: SchedulerParts) {}

  get record(): StoredRun {
    const { store, config } = this.parts;
    return (
      store.state.header.run ?? {
        state: "stopped",
        note: null,
        budget: config.budget,
        activeMs: 0,
        setbackUsd: 0,
        warnings: [],
      }
    );
  }

  get activeMinutes(): number {
    return (this.record.activeMs + this.unsavedMs) / 60_000;
  }

  update(fields: Partial<StoredRun>): void {
    const run = { ...this.record, activeMs: this.record.activeMs + this.unsavedMs, ...fields };
    this.unsavedMs = 0;
    this.parts.store.commit({ kind: "header", header: { run } });
  }

  countTime(elapsedMs: number): void {
    this.unsavedMs += elapsedMs;
    if (this.unsavedMs >= SAVE_INTERVAL_MS) this.update({});
  }

  /** Each message is given once in a run. */
  warn(message: string): void {
    const { warnings } = this.record;
    if (warnings.includes(message) || warnings.length >= MAX_WARNINGS) return;
    this.update({ warnings: [...warnings, message] });
    this.parts.notify({ kind: "warning", message });
  }
}
