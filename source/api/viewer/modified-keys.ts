// biome-ignore-all lint/suspicious/noControlCharactersInRegex: reading escape sequences is this file's job
import type { Modes } from '../../model/terminal/modes.ts';

const [ON, OFF] = ['\x1b[>4;1m', '\x1b[>4m'];
const XTERM_KEY = /\x1b\[27;(\d+);(\d+)~/g;

/**
 * A program is told that it has the kitty keyboard protocol, which tmux and xterm lack. So while it relies on that
 * alone, they are asked for xterm's modifyOtherKeys, and Shift-Enter still arrives. A terminal with both prefers kitty's.
 */
export class ModifiedKeys {
  #isOn = false;

  /** What to send after `output`, which `modes` has followed. */
  after(output: string, modes: Modes): string {
    const wasOn = this.#isOn;
    const hasOwn = modes.otherKeysLevel > 0;
    this.#isOn = modes.keyboardFlags > 0 && !hasOwn;
    if (this.#isOn) return !wasOn || output.includes('\x1b[>4') || output.includes('\x1bc') ? ON : '';
    return wasOn && !hasOwn ? OFF : '';
  }

  undo(): string {
    const wasOn = this.#isOn;
    this.#isOn = false;
    return wasOn ? OFF : '';
  }

  /** Puts keys in the form that the program asked for. */
  translate(keys: Buffer): Buffer {
    if (!this.#isOn) return keys;
    return Buffer.from(keys.toString('latin1').replace(XTERM_KEY, '\x1b[$2;$1u'), 'latin1');
  }
}
