// biome-ignore-all lint/suspicious/noControlCharactersInRegex: keys are made of them

import { emitKeypressEvents, type Key as NodeKey } from 'node:readline';
import { PassThrough } from 'node:stream';

export type Key = {
  /** A character, or a word such as "enter", "ctrl-d", "alt-d" or "paste". */
  name: string;
  /** What it types. */
  text?: string;
  /** Alt with a key is sent as Esc and that key, and may have been just that. */
  orSeparately?: Key[];
  /** For "click", "wheel-up" and "wheel-down": the cell under the pointer, from 0. */
  at?: { x: number; y: number };
  /** It is no key, but the terminal's answer to a question. */
  answer?: string;
};

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const ONE_KEY =
  /\x1b\]\d+;[ -~]*(?:\x07|\x1b\\)|\x1b\x1b\[[A-D]|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\x1b[^\x1b\x03]|./suy;
const WITH_ALT = /^\x1b(\x1b\[[A-D]|.)$/su;
const UNFINISHED = /\x1b\[[0-?]{0,16}$|\x1b\](?:1{0,2}|11;[\w:/]{0,32}\x1b?)$/;
const MOUSE = /^\x1b\[<(\d+);(\d+);(\d+)M$/;
const BUTTONS: Record<string, string> = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };

const SHORT_NAMES: Record<string, string> = { pageup: 'pgup', pagedown: 'pgdn' };

const CONTROLS: Record<string, string> = {
  '\r': 'enter',
  '\t': 'tab',
  '\x1b': 'esc',
  '\x7f': 'backspace',
  '\b': 'backspace',
};

/**
 * Splits what a terminal sends into keys. Fast keys arrive joined, and a long paste arrives in pieces. Node's parser
 * only names them: left to split, it would hold Esc back for half a second, and type out a sequence it does not know.
 */
export class KeyReader {
  #rest = '';
  #pasted: string[] | undefined;

  read(chunk: string): Key[] {
    const input = this.#rest + chunk;
    const unfinished = UNFINISHED.exec(input)?.[0] ?? '';
    const whole = input.slice(0, input.length - unfinished.length);
    this.#rest = unfinished;
    const keys: Key[] = [];
    for (let at = 0; at < whole.length; ) {
      if (this.#pasted) {
        const end = whole.indexOf(PASTE_END, at);
        // Here a last escape is no key, but may begin the end of the paste.
        const held = end < 0 && input.endsWith('\x1b') ? '\x1b' : '';
        this.#rest += held;
        this.#pasted.push(whole.slice(at, end < 0 ? whole.length - held.length : end));
        if (end < 0) break;
        keys.push({ name: 'paste', text: this.#pasted.join('').replace(/\r\n?/g, '\n') });
        this.#pasted = undefined;
        at = end + PASTE_END.length;
        continue;
      }
      ONE_KEY.lastIndex = at;
      const sequence = ONE_KEY.exec(whole)?.[0] ?? whole.slice(at);
      at += sequence.length;
      if (sequence === PASTE_START) this.#pasted = [];
      else keys.push(toKey(sequence));
    }
    return keys;
  }
}

function toKey(sequence: string): Key {
  const control = CONTROLS[sequence];
  if (control) return { name: control };
  if (/^\x1b\]\d/.test(sequence)) return { name: 'answer', answer: sequence };
  if (sequence.startsWith('\x1b[<')) return toMouseKey(sequence);
  const withAlt = WITH_ALT.exec(sequence)?.[1];
  if (withAlt) return { name: `alt-${toKey(withAlt).name}`, orSeparately: [{ name: 'esc' }, toKey(withAlt)] };
  if (sequence.startsWith('\x1b')) return { name: nameOf(sequence) };
  if (sequence < ' ') return { name: `ctrl-${String.fromCharCode(sequence.charCodeAt(0) + 0x60)}` };
  return { name: sequence === ' ' ? 'space' : sequence, text: sequence };
}

function toMouseKey(sequence: string): Key {
  const [, button = '', x, y] = MOUSE.exec(sequence) ?? [];
  const name = BUTTONS[button];
  return name ? { name, at: { x: Number(x) - 1, y: Number(y) - 1 } } : { name: 'other-button' };
}

/** A modifier, as in Ctrl with an arrow, is ignored. */
function nameOf(sequence: string): string {
  const input = new PassThrough();
  let parsed: NodeKey = {};
  emitKeypressEvents(input);
  input.once('keypress', (_text, key) => {
    parsed = key;
  });
  input.emit('data', sequence);
  const { name = 'unknown', shift } = parsed.sequence === sequence ? parsed : {};
  return shift && name === 'tab' ? 'shift-tab' : (SHORT_NAMES[name] ?? name);
}
