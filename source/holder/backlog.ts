// biome-ignore-all lint/suspicious/noControlCharactersInRegex: reading escape sequences is this file's job

const COLOUR = /\x1b\[[\d;]*m/g;
/** Anything but text, colours, tabs and line ends. */
const CONTROL = /[\x00-\x07\x0b\x0c\x0e-\x1a\x1c-\x1f\x80-\x9f]|\x1b(?!\[[\d;]*m)/;
/** Less than this at a time is no flood. */
const SMALLEST = 256;
const MAX_LENGTH = 512 * 1024;

/** Lines that the emulator has yet to parse. In a flood most would scroll out of reach unseen, and are skipped. */
export class Backlog {
  readonly #parse: (text: string) => void;
  #pieces: { text: string; lines: number }[] = [];
  #lines = 0;
  #length = 0;

  constructor(parse: (text: string) => void) {
    this.#parse = parse;
  }

  /** After `reach` new lines, nothing is left of what came before them. */
  add(text: string, reach: number): void {
    const isPlain = (text.length >= SMALLEST || this.#pieces.length > 0) && !CONTROL.test(text);
    let lines = 0;
    for (let at = text.indexOf('\r\n'); isPlain && at >= 0; at = text.indexOf('\r\n', at + 2)) lines++;
    this.#pieces.push({ text, lines });
    this.#lines += lines;
    this.#length += text.length + SMALLEST;
    if (isPlain) this.#skip(reach);
    if (!isPlain || this.#length > MAX_LENGTH) this.flush();
  }

  /** Only the colour that skipped lines leave behind matters. */
  #skip(reach: number): void {
    for (let first = this.#pieces[0]; first && this.#lines - first.lines > reach; first = this.#pieces[0]) {
      this.#pieces.shift();
      this.#lines -= first.lines;
      this.#length -= first.text.length + SMALLEST;
      const sincePlain = first.text.slice(Math.max(0, first.text.lastIndexOf('\x1b[0m')));
      this.#parse(sincePlain.match(COLOUR)?.join('') ?? '');
    }
  }

  flush(): void {
    this.#lines = 0;
    this.#length = 0;
    for (const { text } of this.#pieces.splice(0)) this.#parse(text);
  }
}
