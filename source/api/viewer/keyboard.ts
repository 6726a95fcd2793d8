// biome-ignore-all lint/suspicious/noControlCharactersInRegex: reading escape sequences is this file's job
import { detachKeyPattern } from '../../model/terminal/detach-key.ts';
import { WholeSequences } from '../../model/terminal/sequences.ts';
import type { Colours } from '../../model/terminal/terminal.ts';

const ASKED_COLOURS = [...Array.from({ length: 16 }, (_, index) => `4;${index}`), '10', '11'];
export const COLOUR_QUERIES = ASKED_COLOURS.map((asked) => `\x1b]${asked};?\x1b\\`).join('');

const COLOUR_ANSWER = /\x1b\](1[01]|4;\d{1,2});(rgba?:[\da-f/]{5,19})(?:\x07|\x1b\\)/gi;
const PASTE_MARK = /(\x1b\[20[01]~)/;
/** How long the rest of a sequence may take. An Esc alone is a key, and waits far less. */
const SEQUENCE_MS = 50;
const ESCAPE_MS = 5;

type Listeners = { keys(bytes: Buffer): void; colours(colours: Colours): void; detach(): void };

/** Sorts what a person's terminal sends into the program's keys, the detach key, and answers to our own queries. */
export class Keyboard {
  readonly #detachKey: RegExp;
  readonly #listeners: Listeners;
  readonly #sequences = new WholeSequences();
  #isPasting = false;
  #hasDetached = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(detachKey: string, listeners: Listeners) {
    this.#detachKey = detachKeyPattern(detachKey);
    this.#listeners = listeners;
  }

  take(bytes: Buffer): void {
    clearTimeout(this.#timer);
    const text = bytes.toString('latin1');
    this.#sort(this.#sequences.take(text));
    if (!this.#sequences.isHolding) return;
    const patience = text === '\x1b' && !this.#isPasting ? ESCAPE_MS : SEQUENCE_MS;
    this.#timer = setTimeout(() => this.#sort(this.#sequences.release()), patience);
  }

  #sort(text: string): void {
    const answers = [...text.matchAll(COLOUR_ANSWER)].map(([, asked, colour]) => [asked, colour]);
    if (answers.length > 0) this.#listeners.colours(Object.fromEntries(answers));
    if (this.#hasDetached) return;
    let keys = '';
    for (const part of text.replace(COLOUR_ANSWER, '').split(PASTE_MARK)) {
      if (PASTE_MARK.test(part)) this.#isPasting = part === '\x1b[200~';
      // In a paste it is text. Alone it is the key, or a paste that never ends would shut the person in.
      const found = this.#detachKey.exec(part);
      this.#hasDetached = found !== null && (!this.#isPasting || found[0] === text);
      keys += this.#hasDetached ? part.slice(0, found?.index) : part;
      if (this.#hasDetached) break;
    }
    if (keys) this.#listeners.keys(Buffer.from(keys, 'latin1'));
    if (this.#hasDetached) this.#listeners.detach();
  }
}
