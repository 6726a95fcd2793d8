import type { Writable } from 'node:stream';
import { Modes } from '../../model/terminal/modes.ts';
import type { Output, Size } from '../../model/terminal/terminal.ts';
import { ModifiedKeys } from './modified-keys.ts';

export type Stdout = Writable & { columns?: number; rows?: number };

const [SAVE_TITLE, RESTORE_TITLE] = ['\x1b[22;0t', '\x1b[23;0t'];
const [HOLD_FRAME, SHOW_FRAME] = ['\x1b[?2026h', '\x1b[?2026l'];
/** From the second row, as tmux would take the clearing of a whole screen for history. */
const CLEAR = '\x1b[H\x1b[2K\x1b[2H\x1b[J\x1b[H';

/** A person's terminal while it shows a program's. It knows how to undo all that it was told, whoever is lost. */
export class Display {
  readonly keys = new ModifiedKeys();
  readonly #stdout: Stdout;
  readonly #modes = new Modes();
  #isOpen = false;

  constructor(stdout: Stdout) {
    this.#stdout = stdout;
  }

  get size(): Size {
    return { cols: this.#stdout.columns || 80, rows: this.#stdout.rows || 24 };
  }

  /** Resolves when the terminal has taken it. */
  show({ data, fresh }: Output): Promise<unknown> {
    // The program gets the main screen, for its scrollback. What was there scrolls away and is not erased.
    const makeRoom = this.#isOpen ? '' : SAVE_TITLE + '\n'.repeat(this.size.rows - 1);
    const [start, end] = fresh ? [makeRoom + this.#undo() + HOLD_FRAME + CLEAR, SHOW_FRAME] : ['', ''];
    this.#isOpen = true;
    this.#modes.follow(data);
    // Node's raw mode still puts a return before each line feed. A vertical tab moves down without one.
    const text = start + data.replace(/(?<!\r)\n/g, '\v') + this.keys.after(data, this.#modes) + end;
    return new Promise((taken) => this.#stdout.write(text, taken));
  }

  /** Leaves the cursor on a new line, with nothing below it. */
  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#stdout.write(`${this.#undo()}${RESTORE_TITLE}\r\n\x1b[J`);
  }

  #undo(): string {
    return this.keys.undo() + this.#modes.undo();
  }
}
