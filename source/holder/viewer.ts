import type { Output, Size, TerminalEnding } from '../model/terminal/terminal.ts';
import { LONGEST_WAIT_MS } from './changes.ts';
import type { Emulator } from './emulator.ts';
import { replay } from './replay.ts';

/** A viewer that is this far behind gets a fresh screen instead. */
const MAX_BEHIND = 256 * 1024;
/** How often such a viewer gets one while the flood lasts. */
const FRAME_MS = 50;
/** A flood is over once less than this comes in a frame's time. */
const CALM = 16 * 1024;

/** The output that one attached person has yet to read, in bounded memory. */
export class Viewer {
  size: Size;
  readonly #emulator: Emulator;
  #unread = '';
  /** `blank` needs the whole screen at once; `behind` gets screens until the flood is over. */
  #state: 'blank' | 'behind' | 'following' = 'blank';
  #missed = 0;
  #ending: TerminalEnding | undefined;
  #wake: (() => void) | undefined;

  constructor(emulator: Emulator, size: Size) {
    this.#emulator = emulator;
    this.size = size;
  }

  show(output: string): void {
    this.#missed += output.length;
    if (this.#state !== 'following' || output === '') return;
    this.#unread += output;
    if (this.#unread.length > MAX_BEHIND) this.#become('behind');
    this.#wake?.();
  }

  redraw(): void {
    this.#become('blank');
    this.#wake?.();
  }

  end(ending: TerminalEnding): void {
    this.#ending = ending;
    this.#wake?.();
  }

  async read(): Promise<Output> {
    if (this.#state === 'following' && this.#unread === '') await this.#wait(LONGEST_WAIT_MS);
    // What the program prints in one go is read in several.
    await new Promise(setImmediate);
    if (this.#state === 'behind') {
      this.#missed = 0;
      await this.#wait(FRAME_MS);
      if (this.#missed > CALM && !this.#ending)
        return { fresh: true, data: replay(this.#emulator, { scrollback: false }) };
    }
    const fresh = this.#state !== 'following';
    const data = fresh ? replay(this.#emulator) : this.#unread;
    this.#become('following');
    return { data, ...(fresh && { fresh }), ...(this.#ending && { ending: this.#ending }) };
  }

  #become(state: 'blank' | 'behind' | 'following'): void {
    this.#state = state;
    this.#unread = '';
  }

  async #wait(milliseconds: number): Promise<void> {
    if (this.#ending) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((wake) => {
      this.#wake = wake;
      timer = setTimeout(wake, milliseconds);
    });
    clearTimeout(timer);
  }
}
