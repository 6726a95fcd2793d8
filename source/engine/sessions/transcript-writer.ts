import { messageOf } from '../../model/errors.ts';
import type { TranscriptItem } from '../../model/session.ts';
import { gapMark, type Transcript } from '../../store/transcript.ts';

/** This much of a turn's beginning is kept, in characters. Of the rest, only the end is. */
const BEGINNING = 2 * 1024 * 1024;
const MAX_UNSAVED = 1024 * 1024;

/** Writes one turn into a transcript, trimmed in its middle if it is huge, and marks whatever is left out. */
export class TranscriptWriter {
  readonly #transcript: Transcript;
  /** What the disk refused, to be tried again with the next item. */
  #unsaved: TranscriptItem[] = [];
  #lost = 0;
  #written = 0;
  #trouble: string | undefined;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  write(item: TranscriptItem): void {
    if (this.#written > BEGINNING) {
      this.#attempt(() => this.#transcript.ending.append(item)) || this.#keepForLater(item);
      return;
    }
    if (item.role !== 'user') this.#written += item.text.length;
    this.#keepForLater(item);
    if (this.#written > BEGINNING)
      this.#unsaved.push(
        gapMark('This turn is long: what does not fit of its middle is left out.', item.runId, item.at),
      );
    this.#save();
  }

  /** Returns why some of the turn is missing, if the transcript could not be made to say so. */
  end(): string | undefined {
    if (this.#written > BEGINNING) this.#attempt(() => this.#transcript.keepEnding());
    return this.#save() ? undefined : this.#trouble;
  }

  #keepForLater(item: TranscriptItem): void {
    this.#unsaved.push(item);
    let size = this.#unsaved.reduce((sum, { text }) => sum + text.length, 0);
    while (size > MAX_UNSAVED && this.#unsaved.length > 1) {
      const dropped = this.#unsaved.shift()?.text.length ?? 0;
      size -= dropped;
      this.#lost += dropped;
    }
  }

  #save(): boolean {
    for (let item = this.#unsaved[0]; item; item = this.#unsaved[0]) {
      const lost = `${this.#lost} characters could not be saved: ${this.#trouble}`;
      const items = this.#lost > 0 ? [gapMark(lost, item.runId, item.at), item] : [item];
      if (!this.#attempt(() => this.#transcript.append(...items))) return false;
      this.#unsaved.shift();
      this.#lost = 0;
    }
    return true;
  }

  /** A full disk costs the transcript, not the turn. */
  #attempt(write: () => void): boolean {
    try {
      write();
      return true;
    } catch (error) {
      this.#trouble = messageOf(error);
      return false;
    }
  }
}
