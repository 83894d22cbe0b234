/** The answers that the worker is waiting for, by what it asked. */
export class Replies<Key, Answer> {
  private readonly waiting = new Map<Key, (answer: Answer) => void>();

  /** Rejects with the signal's reason when that comes first. */
  expect(key: Key, signal: AbortSignal): Promise<Answer> {
    return new Promise<Answer>((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => reject(signal.reason);
      signal.addEventListener("abort", giveUp, { once: true });
      this.waiting.set(key, (answer) => {
        signal.removeEventListener("abort", giveUp);
        resolve(answer);
      });
    }).finally(() => this.waiting.delete(key));
  }

  /** An answer that nobody waits for any more is dropped. */
  deliver(key: Key, answer: Answer): void {
    this.waiting.get(key)?.(answer);
  }
}
