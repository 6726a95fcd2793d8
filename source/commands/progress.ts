import type { Notice } from '../model/events.ts';
import { printable, printableLine, printableOutput } from '../model/text.ts';
import { tell } from './output.ts';

/** Quick work passes in silence. */
const QUIET_MS = 400;
const FRAME_MS = 100;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[K';

/** Tells a person, on stderr, what a call is doing. */
export class Progress {
  #timer: NodeJS.Timeout | undefined;
  #spinning = false;
  #midLine = false;

  show({ kind, text }: Notice): void {
    this.#stopProgress();
    if (kind === 'output') {
      const safe = printableOutput(text);
      tell(safe);
      if (safe) this.#midLine = !safe.endsWith('\n');
    } else if (kind === 'progress') {
      const began = performance.now();
      this.#timer = setTimeout(() => this.#showProgress(printableLine(text), began), QUIET_MS).unref();
    } else {
      this.#endLine();
      tell(`${kind === 'warning' ? 'warning: ' : ''}${printable(text)}\n`);
    }
  }

  finish(): void {
    this.#stopProgress();
    this.#endLine();
  }

  #showProgress(text: string, began: number): void {
    this.#endLine();
    if (!process.stderr.isTTY) {
      tell(`${text}…\n`);
      return;
    }
    const elapsed = performance.now() - began;
    const line = `${FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length]} ${text} (${Math.floor(elapsed / 1000)} s)`;
    tell(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.#spinning = true;
    this.#timer = setTimeout(() => this.#showProgress(text, began), FRAME_MS).unref();
  }

  #stopProgress(): void {
    clearTimeout(this.#timer);
    if (this.#spinning) tell(CLEAR_LINE);
    this.#spinning = false;
  }

  #endLine(): void {
    if (this.#midLine) tell('\n');
    this.#midLine = false;
  }
}
