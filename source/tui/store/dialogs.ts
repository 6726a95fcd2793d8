import type { ReactNode } from 'react';
import type { Key } from '../terminal/keys.ts';
import { Scroll } from './scroll.ts';

/** A key as the footer shows it. `obstacle` says why it does nothing just now. */
export type Choice = {
  keys: string[];
  label: string;
  shortLabel?: string;
  obstacle?: string;
  run(): unknown;
};

export type Dialog = {
  /** Draws it, usually as a `<DialogBox>`. */
  render(): ReactNode;
  /** For code that asks whether it is the one on show. */
  name?: string;
  /** It sits at the bottom, so that what it is about stays in view. */
  isDocked?: boolean;
  hasUnsentText?: boolean;
  choices(): Choice[];
  /** The actions, by name, whose keys close it and go on to the screen. */
  passesOn?: string[];
  /** Takes the keys that are no choice, in a dialog with fields. */
  type?(key: Key): void;
  /** It closes by itself once this is true, as when it has been answered elsewhere. */
  isObsolete?(): boolean;
  /** Told when it leaves the screen, however that comes about. */
  onClose?(): void;
};

/** A key that was already on its way must not answer a dialog that has only just appeared. */
const GUARD_MS = 400;

/** One dialog is on show at a time. */
export class Dialogs {
  current: Dialog | undefined;
  scroll = new Scroll();
  /** The last prompt or message that was typed and not sent, by the title of its form. */
  readonly drafts = new Map<string, string>();
  readonly #waiting: Dialog[] = [];
  readonly #redraw: () => void;
  #guard: NodeJS.Timeout | undefined;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  get isGuarded(): boolean {
    return this.#guard !== undefined;
  }

  /** For a dialog that a key has just asked for. */
  open(dialog: Dialog): void {
    this.close();
    this.current = dialog;
    this.scroll = new Scroll();
  }

  close(): void {
    clearTimeout(this.#guard);
    this.current?.onClose?.();
    this.current = this.#guard = undefined;
  }

  /** For a dialog that comes unasked. It waits for its turn. */
  queue(dialog: Dialog): void {
    this.#waiting.push(dialog);
  }

  /** Shows the next waiting dialog, else `fallback`'s, if the screen is free. */
  advance(fallback: () => Dialog | undefined): void {
    if (this.current?.isObsolete?.()) this.close();
    const next = this.current ? undefined : (this.#waiting.shift() ?? fallback());
    if (next) this.openGuarded(next);
  }

  openGuarded(dialog: Dialog): void {
    this.open(dialog);
    this.#guard = setTimeout(() => {
      this.#guard = undefined;
      this.#redraw();
    }, GUARD_MS).unref();
  }
}
