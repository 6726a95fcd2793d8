import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Output, Size, TerminalEnding } from '../model/terminal/terminal.ts';
import type { Emulator } from './emulator.ts';
import { picture, pictureModes } from './picture.ts';
import { replay } from './replay.ts';

const MAX_BEHIND = 256 * 1024;
const FRAME_MS = 50;
/** A flood is over once less than this comes in a frame's time. */
const CALM = 16 * 1024;
/** With more lines than this to bring back, a picture goes ahead of them. */
const LONG_SCROLLBACK = 200;

/**
 * What one attached person has yet to see, in bounded memory. It is the program's own output, unless the viewer has
 * fallen behind or has another size. Then it is pictures of the screen, and at last the whole of it afresh.
 */
export class Viewer {
  size: Size;
  readonly #emulator: Emulator;
  /** Absent while it is not following the output. */
  #unread: string | undefined;
  #isBehind = false;
  #missed = 0;
  #seenRevision = 0;
  #pictureModes: string | undefined;
  #ending: TerminalEnding | undefined;

  constructor(emulator: Emulator, size: Size) {
    this.#emulator = emulator;
    this.size = size;
  }

  show(output: string): void {
    this.#missed += output.length;
    if (this.#unread === undefined) return;
    this.#isBehind = this.#unread.length + output.length > MAX_BEHIND;
    this.#unread = this.#isBehind ? undefined : this.#unread + output;
  }

  redraw(): void {
    this.#unread = undefined;
    this.#emulator.changes.note();
  }

  end(ending: TerminalEnding): void {
    this.#ending = ending;
  }

  async read(): Promise<Output> {
    const { changes } = this.#emulator;
    if (this.#isNew && this.#emulator.buffers.normal.baseY > LONG_SCROLLBACK) return this.#picture();
    if (!this.#isBehind && !this.#ending) await changes.after(this.#seenRevision);
    if (this.#isBehind || !this.#fits) {
      this.#missed = 0;
      await sleep(FRAME_MS);
      this.#isBehind &&= this.#missed > CALM && !this.#ending;
    } else {
      // What the program prints in one go is read in several.
      await nextTurn();
    }
    this.#seenRevision = changes.revision;
    const output = this.#isBehind || !this.#fits ? this.#picture() : this.#follow();
    return { ...output, ending: this.#ending };
  }

  get #isNew(): boolean {
    return this.#seenRevision === 0 && this.#pictureModes === undefined;
  }

  get #fits(): boolean {
    const { cols, rows } = this.#emulator.size;
    return cols === this.size.cols && rows === this.size.rows;
  }

  #follow(): Output {
    const data = this.#unread;
    this.#unread = '';
    this.#pictureModes = undefined;
    return data === undefined ? { fresh: true, data: replay(this.#emulator) } : { data };
  }

  #picture(): Output {
    const [before, modes] = [this.#pictureModes, pictureModes(this.#emulator)];
    const data = picture(this.#emulator, this.size);
    this.#unread = undefined;
    this.#pictureModes = modes;
    return modes === before ? { data } : { fresh: true, data: modes + data };
  }
}
