/** A call that waits for a change is answered after this long even with none, so that it never hangs. */
const LONGEST_WAIT_MS = 10_000;

/** Counts a screen's changes, for those who wait for the next. */
export class Changes {
  /** No later holder of this terminal repeats one. */
  revision = Date.now() * 1000;
  readonly #waiting = new Set<() => void>();

  note(): void {
    this.revision++;
    for (const wake of this.#waiting) wake();
  }

  async after(revision: number): Promise<void> {
    if (revision !== this.revision) return;
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, LONGEST_WAIT_MS);
      this.#waiting.add(wake);
    });
  }
}
