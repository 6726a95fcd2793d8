import { setTimeout as sleep } from 'node:timers/promises';

/** A call that waits for output is answered after this long even with none, so that it never hangs. */
export const LONGEST_WAIT_MS = 10_000;
/** Lets a program finish its frame, and keeps a preview of a flood cheap. */
const SETTLE_MS = 40;

/** Counts a screen's changes, for previews that wait for the next. */
export class Changes {
  /** No later holder of this terminal repeats one. */
  revision = Date.now() * 1000;
  readonly #waiting = new Set<() => void>();

  note(): void {
    this.revision++;
    for (const wake of this.#waiting) wake();
  }

  async after(revision: number): Promise<void> {
    if (revision === this.revision) {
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
    await sleep(SETTLE_MS);
  }
}
