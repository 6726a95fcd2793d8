/** News that nobody is waiting for is gathered for this long, which leaves the time to keys. */
const GATHER_MS = 60;

/** Tells React that the state, which lives outside it, has changed. */
export class Redraw {
  #version = 0;
  readonly #listeners = new Set<() => void>();
  #timer: NodeJS.Timeout | undefined;

  readonly version = () => this.#version;

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  readonly now = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#version++;
    for (const listener of this.#listeners) listener();
  };

  readonly soon = (): void => {
    this.#timer ??= setTimeout(this.now, GATHER_MS).unref();
  };
}
