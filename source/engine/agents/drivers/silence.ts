import { failed } from '../outcomes.ts';
import type { Outcome } from './driver.ts';

const MAX_EXCUSES = 1000;

/** Gives up on an agent that says nothing for too long without an excuse. A limit of 0 is none. */
export class Silence {
  readonly #seconds: number;
  readonly #giveUp: (outcome: Outcome) => void;
  readonly #excuses = new Set<unknown>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(seconds: number, giveUp: (outcome: Outcome) => void, firstSeconds = seconds) {
    this.#seconds = seconds;
    this.#giveUp = giveUp;
    this.#allow(firstSeconds);
  }

  heard(): void {
    this.#allow(this.#excuses.size > 0 ? 0 : this.#seconds);
  }

  /** The clock stands still while any `cause` applies, such as a running command. */
  excuse(cause: unknown, applies: boolean): void {
    if (!applies) this.#excuses.delete(cause);
    else if (this.#excuses.size < MAX_EXCUSES) this.#excuses.add(cause);
    this.heard();
  }

  async during<Result>(wait: Promise<Result>): Promise<Result> {
    this.excuse(wait, true);
    return wait.finally(() => this.excuse(wait, false));
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #allow(seconds: number): void {
    clearTimeout(this.#timer);
    if (seconds === 0 || this.#isClosed) return;
    const reason = `did not respond for ${seconds} s, and was ended. silence_seconds in its agent.toml sets that limit`;
    this.#timer = setTimeout(() => this.#giveUp(failed(reason)), seconds * 1000);
  }
}
