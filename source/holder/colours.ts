import { join } from 'node:path';
import type { Colours } from '../model/terminal/terminal.ts';
import type { Layout } from '../store/layout.ts';
import { terminalsFolder } from '../store/terminals.ts';
import { readVersioned, toVersioned } from '../store/versioned.ts';
import { replaceFile } from '../system/files.ts';

const LIGHT_ON_DARK: Colours = { 10: 'rgb:ffff/ffff/ffff', 11: 'rgb:0000/0000/0000' };

/** The colours of the person's terminal. A program asks as it starts, so the last viewer of any terminal tells. */
export class KnownColours {
  readonly #file: string;
  #colours = LIGHT_ON_DARK;

  constructor(layout: Layout) {
    this.#file = join(terminalsFolder(layout), 'colours.json');
    try {
      this.#colours = { ...LIGHT_ON_DARK, ...readVersioned<Colours>(this.#file) };
    } catch {
      // The next viewer writes it anew.
    }
  }

  get(asked: string): string | undefined {
    return this.#colours[asked];
  }

  learn(colours: Colours): void {
    if (Object.entries(colours).every(([asked, colour]) => this.get(asked) === colour)) return;
    this.#colours = { ...this.#colours, ...colours };
    try {
      replaceFile(this.#file, toVersioned(this.#colours));
    } catch {
      // Only the next terminal's first guess is at stake.
    }
  }
}
