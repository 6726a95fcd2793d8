import { Writable } from 'node:stream';
import type { Client } from '../../api/client.ts';
import type { Parting } from '../../api/viewer/attach.ts';
import type { Target } from '../../api/viewer/line.ts';
import { expectNotNested } from '../../model/terminal/nesting.ts';
import type { Config } from '../../store/config.ts';
import { runOnTerminal } from '../../system/hand-over.ts';
import type { Command, Environment } from '../../system/process.ts';
import { ASK_BACKGROUND } from './background.ts';
import { notification } from './notification.ts';
import { repaint, withoutColour } from './repaint.ts';
import type { Manners, Terminal } from './terminal.ts';

// The alternate screen, a hidden cursor, no wrapping at the edge, and bracketed paste.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';

// Clicks and the wheel, reported in decimal.
const MOUSE = { on: '\x1b[?1000h\x1b[?1006h', off: '\x1b[?1006l\x1b[?1000l' };
const TITLE = { save: '\x1b[22;2t', restore: '\x1b[23;2t' };

const PAUSE = {
  program: '/bin/sh',
  args: ['-c', "printf '\\nPress enter to go back to Coppice. '; read -r _"],
};

const SIGNAL_MS = 30;

const { stdin, stdout } = process;

/** This process's real terminal. However the process ends, the terminal is left as it was found. */
export class Tty implements Terminal {
  /** Settles when the UI should end; rejects after a crash. */
  readonly ended: Promise<void>;
  /** Takes one whole frame with each write. */
  readonly frames: NodeJS.WriteStream;
  readonly #ending = new AbortController();
  readonly #listeners: [NodeJS.EventEmitter, string, (error: unknown) => void][] = [];
  #crash: (error: unknown) => void = () => {};
  #frame: string[] = [];
  #shown: string[] = [];
  readonly #env: Environment;
  readonly #settings: Config['ui'];
  #title = '';
  #isOurs = false;
  #guest: Promise<unknown> | undefined;

  constructor(env: Environment, settings: Config['ui']) {
    this.#env = env;
    this.#settings = settings;
    this.ended = new Promise((finish, fail) => {
      this.#ending.signal.addEventListener('abort', () => finish());
      this.#crash = fail;
    });
    const sink = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        // The last frame is kept for the moment at which a guest leaves.
        if (!this.#guest) this.#frame = (env.NO_COLOR ? withoutColour(frame) : frame).split('\n');
        this.#paint();
        done();
      },
    });
    this.frames = Object.defineProperty(sink, 'columns', {
      get: () => this.size.width,
    }) as NodeJS.WriteStream;
  }

  get size() {
    return { width: stdout.columns || 80, height: stdout.rows || 24 };
  }

  open(onResize: () => void): void {
    const quit = () => this.quit();
    // While a guest has the terminal, Ctrl-C and Ctrl-\ are meant for it.
    const quitUnlessLent = () => !this.#guest && this.quit();
    const resize = () => {
      this.#shown = [];
      onResize();
    };
    this.#listeners.push(
      [process, 'SIGTERM', quit],
      [process, 'SIGHUP', quit],
      [process, 'SIGINT', quitUnlessLent],
      [process, 'SIGQUIT', quitUnlessLent],
      [process, 'uncaughtException', this.#crash],
      [process, 'exit', () => this.#leave()],
      [stdin, 'end', quit],
      [stdout, 'resize', resize],
    );
    for (const [emitter, event, listener] of this.#listeners) emitter.on(event, listener);
    // These stay: a terminal that has hung up also fails the calls that restore it.
    for (const stream of [stdin, stdout]) stream.on('error', quit);
    this.#enter();
    if (this.#settings.theme === 'auto' && !this.#env.NO_COLOR) stdout.write(ASK_BACKGROUND);
  }

  async close(): Promise<void> {
    this.quit();
    await this.#guest?.catch(() => {});
    this.#leave();
    for (const [emitter, event, listener] of this.#listeners) emitter.off(event, listener);
  }

  quit(): void {
    this.#ending.abort();
  }

  copy(text: string): void {
    stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  notify(news: string): void {
    stdout.write(notification(news, this.#env));
  }

  setTitle(title: string): void {
    if (title === this.#title) return;
    this.#title = title;
    if (this.#isOurs) this.#showTitle();
  }

  refresh(): void {
    this.#shown = [];
    this.#paint();
  }

  handOver(command: Command, { greeting = '', pausesAfter }: Manners): Promise<number | null> {
    return this.#lend(async (signal) => {
      stdout.write(greeting);
      const code = await runOnTerminal(command, signal);
      if (!signal.aborted && pausesAfter?.(code)) await runOnTerminal({ ...command, ...PAUSE }, signal);
      return code;
    });
  }

  attach(client: Client, target: Target, detachKey: string): Promise<Parting> {
    return this.#lend(async (signal) => {
      // Keys typed before it listens must be neither echoed nor taken for signals.
      stdin.setRawMode(true);
      expectNotNested(this.#env);
      const { attachTerminal } = await import('../../api/viewer/attach.ts');
      return attachTerminal(client, target, { stdin, stdout, signal, detachKey }).finally(() =>
        stdin.setRawMode(false),
      );
    });
  }

  suspend(): void {
    this.#leave();
    // The whole job stops here, as after a Ctrl-Z outside raw mode, until the shell continues it.
    process.kill(0, 'SIGTSTP');
    // "kill %1" continues it too, in the background, where taking the terminal would stop it before the signal is heard.
    setTimeout(() => this.#enter(), SIGNAL_MS);
  }

  async #lend<Result>(start: (ending: AbortSignal) => Promise<Result>): Promise<Result> {
    this.#leave();
    const guest = start(this.#ending.signal);
    this.#guest = guest;
    try {
      return await guest;
    } finally {
      this.#guest = undefined;
      this.#enter();
    }
  }

  #enter(): void {
    if (this.#ending.signal.aborted) return;
    this.#isOurs = true;
    stdin.setRawMode(true).setEncoding('utf8').resume();
    stdout.write(ENTER + TITLE.save + (this.#settings.mouse ? MOUSE.on : ''));
    this.#showTitle();
    this.refresh();
    // Only the foreground process is told of a resize, so one may have been missed.
    process.kill(process.pid, 'SIGWINCH');
  }

  #leave(): void {
    if (!this.#isOurs) return;
    this.#isOurs = false;
    stdout.write((this.#settings.mouse ? MOUSE.off : '') + TITLE.restore + LEAVE);
    stdin.setRawMode(false).pause();
  }

  #showTitle(): void {
    stdout.write(`\x1b]2;${this.#title}\x07`);
  }

  #paint(): void {
    if (!this.#isOurs) return;
    const frame = this.#frame.slice(0, this.size.height);
    const changes = repaint(this.#shown, frame);
    this.#shown = frame;
    if (changes) stdout.write(changes);
  }
}
