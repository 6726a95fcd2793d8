// biome-ignore-all lint/suspicious/noControlCharactersInRegex: reading escape sequences is this file's job

const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[ -/]*|\][^\x07\x18\x1a\x1b]*\x1b?|[P_^X][^\x18\x1a\x1b]*\x1b?)$/y;
/** A picture may be longer. It then passes in pieces. */
const MAX_HELD = 128 * 1024;

/** Cuts a stream only between escape sequences, so that each piece can be read, changed or dropped alone. */
export class WholeSequences {
  #held = '';

  take(piece: string): string {
    const text = this.#held + piece;
    const last = text.lastIndexOf('\x1b');
    // An ESC at the very end may begin the terminator of a string.
    const starts = last === text.length - 1 && last > 0 ? [text.lastIndexOf('\x1b', last - 1), last] : [last];
    const cut = starts.find(
      (start) => start >= 0 && text.length - start <= MAX_HELD && isUnfinished(text, start),
    );
    this.#held = cut === undefined ? '' : text.slice(cut);
    return text.slice(0, cut);
  }

  get isHolding(): boolean {
    return this.#held !== '';
  }

  /** Gives up waiting for the rest. */
  release(): string {
    const held = this.#held;
    this.#held = '';
    return held;
  }
}

function isUnfinished(text: string, start: number): boolean {
  UNFINISHED.lastIndex = start;
  return UNFINISHED.test(text);
}
