import type { Notice } from '../model/events.ts';
import { harmless, harmlessLine, harmlessOutput } from '../model/text.ts';

/** Quick work passes in silence. */
const QUIET_MS = 400;
const FRAME_MS = 100;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[K';

/** Tells a person, on stderr, what a call is doing. */
export class Narrator {
  #timer: NodeJS.Timeout | undefined;
  #spinning = false;
  #midLine = false;

  tell({ kind, text }: Notice): void {
    this.#stopProgress();
    if (kind === 'output') {
      const safe = harmlessOutput(text);
      process.stderr.write(safe);
      if (safe) this.#midLine = !safe.endsWith('\n');
    } else if (kind === 'progress') {
      const began = performance.now();
      this.#timer = setTimeout(() => this.#showProgress(harmlessLine(text), began), QUIET_MS).unref();
    } else {
      this.#endLine();
      process.stderr.write(`${kind === 'warning' ? 'warning: ' : ''}${harmless(text)}\n`);
    }
  }

  finish(): void {
    this.#stopProgress();
    this.#endLine();
  }

  #showProgress(text: string, began: number): void {
    this.#endLine();
    if (!process.stderr.isTTY) return void process.stderr.write(`${text}…\n`);
    const elapsed = performance.now() - began;
    const line = `${FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length]} ${text} (${Math.floor(elapsed / 1000)} s)`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.#spinning = true;
    this.#timer = setTimeout(() => this.#showProgress(text, began), FRAME_MS).unref();
  }

  #stopProgress(): void {
    clearTimeout(this.#timer);
    if (this.#spinning) process.stderr.write(CLEAR_LINE);
    this.#spinning = false;
  }

  #endLine(): void {
    if (this.#midLine) process.stderr.write('\n');
    this.#midLine = false;
  }
}
