import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError } from '../../model/errors.ts';
import type { Tracked } from '../tracker.ts';
import { asPaste, ENTER_MS } from './typist.ts';

const LONGEST_HOLD_MS = 5000;
const MAX_HELD_BYTES = 1024 * 1024;
/** An agent takes an Enter that comes with other keys for part of a paste. */
const APART_MS = 50;

/** Keeps a person's Enter from an idle agent until the turn has its checkpoint: the first edit may follow at once. */
export class EnterGate {
  readonly #terminal: Tracked;
  #held: Buffer[] | undefined;
  #bytes = 0;
  #additions: string[] | undefined;
  isEnterHeld = false;

  constructor(terminal: Tracked) {
    this.#terminal = terminal;
  }

  async hold(enter: Buffer, checkpoint: Promise<void>, onEnter: () => void): Promise<void> {
    const held: Buffer[] = [];
    [this.#held, this.#bytes, this.isEnterHeld] = [held, 0, true];
    const additions: string[] = [];
    this.#additions = additions;
    await Promise.race([checkpoint, sleep(LONGEST_HOLD_MS, undefined, { ref: false })]);
    this.#additions = undefined;
    if (additions.length > 0) {
      this.#terminal.write(asPaste(additions.join(''), this.#terminal));
      await sleep(ENTER_MS);
    }
    this.isEnterHeld = false;
    onEnter();
    this.#terminal.write(enter);
    if (held.length > 0) await sleep(APART_MS);
    this.#held = undefined;
    for (const keys of held) this.#terminal.write(keys);
  }

  /** Keys wait behind a held Enter. Returns whether these do. */
  queue(keys: Buffer): boolean {
    if (!this.#held) return false;
    this.#bytes += keys.length;
    if (this.#bytes > MAX_HELD_BYTES)
      throw new CoppiceError('refused', 'The agent takes no more keys until its turn has a checkpoint.');
    this.#held.push(keys);
    return true;
  }

  /** Has text typed before the held Enter. Returns false if it is too late for that. */
  append(text: string): boolean {
    return this.#additions?.push(text) !== undefined;
  }
}
