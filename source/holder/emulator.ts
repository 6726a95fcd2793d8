import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { Modes } from '../model/terminal/modes.ts';
import { WholeSequences } from '../model/terminal/sequences.ts';
import type { Size } from '../model/terminal/terminal.ts';
import { Backlog } from './backlog.ts';
import { Changes } from './changes.ts';
import type { KnownColours } from './colours.ts';
import { answerQuery, asksForClipboard, FOR_THE_HOLDER } from './queries.ts';

const SCROLLBACK_LINES = 2000;
const STATUS_COMMAND = 7501;
const BRACKETED_PASTE = 2004;

type Listeners = {
  reply(text: string): void;
  status(payload: string): void;
  title(text: string): void;
  /** A query that only a viewer's terminal can answer. */
  ask(query: string): void;
};

/** The terminal as the program sees it. */
export class Emulator {
  readonly modes = new Modes();
  readonly changes = new Changes();
  readonly #serializer = new SerializeAddon();
  readonly #terminal: xterm.Terminal;
  readonly #sequences = new WholeSequences();
  readonly #backlog = new Backlog((text) => this.#parse(text));
  readonly #colours: KnownColours;
  readonly #listeners: Listeners;

  constructor(size: Size, colours: KnownColours, listeners: Listeners) {
    this.#colours = colours;
    this.#listeners = listeners;
    const options = { scrollback: SCROLLBACK_LINES, allowProposedApi: true, logLevel: 'off' } as const;
    const terminal = new xterm.Terminal({ ...size, ...options });
    terminal.loadAddon(this.#serializer);
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = '11';
    terminal.onData((text) => text && listeners.reply(text));
    terminal.onTitleChange(listeners.title);
    terminal.parser.registerOscHandler(STATUS_COMMAND, (payload) => {
      listeners.status(payload);
      return true;
    });
    this.#terminal = terminal;
  }

  get size(): Size {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  get buffers(): xterm.IBufferNamespace {
    this.#backlog.flush();
    return this.#terminal.buffer;
  }

  /** The colours and styles of what is printed next. The serializer loses some of the cells', so it is given none. */
  get pen(): string {
    const past = this.buffers.normal.length;
    return this.#serializer.serialize({
      range: { start: past, end: past },
      excludeAltBuffer: true,
      excludeModes: true,
    });
  }

  get isPasteBracketed(): boolean {
    return this.modes.hasChanged(BRACKETED_PASTE);
  }

  /** Takes the program's output, answers its queries, and returns what the viewers are to see of it. */
  take(output: string): string {
    const text = this.#sequences.take(output);
    let shown = '';
    let from = 0;
    const showUpTo = (end?: number) => {
      const part = text.slice(from, end);
      this.modes.follow(part);
      this.#backlog.add(part, this.#reach);
      shown += part;
    };
    for (const { 0: sequence, index } of text.matchAll(FOR_THE_HOLDER)) {
      showUpTo(index);
      from = index + sequence.length;
      const answer = answerQuery(sequence, { modes: this.modes, size: this.size, colours: this.#colours });
      if (asksForClipboard(sequence)) this.#ask(sequence);
      else if (answer) this.#listeners.reply(answer);
      else this.#backlog.add(sequence, this.#reach);
    }
    showUpTo();
    if (shown) this.changes.note();
    return shown;
  }

  resize({ cols, rows }: Size): void {
    this.#backlog.flush();
    this.#terminal.resize(cols, rows);
    this.modes.noteResize();
    this.changes.note();
  }

  get #reach(): number {
    // Lines outside a scroll region stay for ever.
    return this.modes.hasScrollRegion ? Number.POSITIVE_INFINITY : SCROLLBACK_LINES + 2 * this.#terminal.rows;
  }

  #ask(query: string): void {
    this.#listeners.ask(query);
    this.changes.note();
  }

  /**
   * After input, xterm.js parses at once and not in a later turn. So the screen is never behind what the viewers
   * have, and a flood waits in the pty and not in our memory.
   */
  #parse(text: string): void {
    if (text === '') return;
    this.#terminal.input('');
    this.#terminal.write(text);
  }
}
