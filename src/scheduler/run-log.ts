import type { StoredRun } from "../contract";
import type { SchedulerParts } from "./parts";

const MAX_WARNINGS = 20;
/** The time spent is saved this often, so a crash loses no more of it. */
const SAVE_INTERVAL_MS = 2000;

/** Keeps the run's stored state up to date, and passes messages on to the front end. */
export class RunLog {
  private unsavedMs = 0;

  constructor(private readonly parts: SchedulerParts) {}

  get stored(): StoredRun {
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
    return (this.stored.activeMs + this.unsavedMs) / 60_000;
  }

  update(fields: Partial<StoredRun>): void {
    const run = { ...this.stored, activeMs: this.stored.activeMs + this.unsavedMs, ...fields };
    this.unsavedMs = 0;
    this.parts.store.commit({ kind: "header", header: { run } });
  }

  /** Counts what was paid for a job that is queued again. */
  addSetback(usd: number | null | undefined): void {
    if (usd) this.update({ setbackUsd: this.stored.setbackUsd + usd });
  }

  countTime(elapsedMs: number): void {
    this.unsavedMs += elapsedMs;
    if (this.unsavedMs >= SAVE_INTERVAL_MS) this.update({});
  }

  /** Takes back the warnings that begin with these words. */
  retract(start: string): void {
    const warnings = this.stored.warnings.filter((warning) => !warning.startsWith(start));
    if (warnings.length < this.stored.warnings.length) this.update({ warnings });
  }

  /** Each message is given once in a run. */
  warn(message: string): void {
    const { warnings } = this.stored;
    if (warnings.includes(message) || warnings.length >= MAX_WARNINGS) return;
    this.update({ warnings: [...warnings, message] });
    this.parts.notify({ kind: "warning", message });
  }
}
