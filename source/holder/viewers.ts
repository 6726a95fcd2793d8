import type { Size, TerminalEnding } from '../model/terminal/terminal.ts';
import type { Emulator } from './emulator.ts';
import { Viewer } from './viewer.ts';

/** Bounds the emulator's memory. */
const LARGEST: Size = { cols: 1000, rows: 500 };

type Listeners = { resize(size: Size): void; changed(): void };

/** All who are attached. The last of them to attach or type sets the size. */
export class Viewers {
  readonly #emulator: Emulator;
  readonly #listeners: Listeners;
  /** The one who sets the size comes first. */
  #all: Viewer[] = [];
  #ending: TerminalEnding | undefined;

  constructor(emulator: Emulator, listeners: Listeners) {
    this.#emulator = emulator;
    this.#listeners = listeners;
  }

  get count(): number {
    return this.#all.length;
  }

  add(size: Size): Viewer {
    const viewer = new Viewer(this.#emulator, size);
    if (this.#ending) viewer.end(this.#ending);
    this.lead(viewer);
    this.#listeners.changed();
    return viewer;
  }

  remove(viewer: Viewer): void {
    this.#all = this.#all.filter((other) => other !== viewer);
    if (this.#ending) return;
    this.#fit();
    this.#listeners.changed();
  }

  lead(viewer: Viewer): void {
    if (this.#all[0] === viewer) return;
    this.#all = [viewer, ...this.#all.filter((other) => other !== viewer)];
    this.#fit();
  }

  resize(viewer: Viewer, size: Size): void {
    viewer.size = size;
    // Its terminal has rewrapped its own lines, as it would under the bare program.
    if (this.#all[0] === viewer) this.#fit(viewer);
    else viewer.redraw();
  }

  show(output: string): void {
    for (const viewer of this.#all) viewer.show(output);
  }

  askTypist(query: string): void {
    this.#all[0]?.show(query);
  }

  end(ending: TerminalEnding): void {
    this.#ending = ending;
    for (const viewer of this.#all) viewer.end(ending);
  }

  #fit(upToDate?: Viewer): void {
    const now = this.#emulator.size;
    const wanted = this.#all[0]?.size ?? now;
    const cols = Math.max(2, Math.min(wanted.cols, LARGEST.cols));
    const rows = Math.min(wanted.rows, LARGEST.rows);
    if (cols === now.cols && rows === now.rows) return;
    this.#listeners.resize({ cols, rows });
    for (const viewer of this.#all) if (viewer !== upToDate) viewer.redraw();
  }
}
