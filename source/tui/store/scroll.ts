import { clamp } from './cursor.ts';

export type Extent = {
  /** Names the text. Another one starts afresh. */
  subject: string;
  length: number;
  height: number;
  /** It starts at its end, and stays there as it grows. */
  follows?: boolean;
  stops?: readonly number[];
};

export const WHEEL_ROWS = 3;

/** A position in a long text. */
export class Scroll {
  top = 0;
  left = 0;
  #extent: Extent = { subject: '', length: 0, height: 1 };
  #isAtEnd = false;

  get page(): number {
    return Math.max(1, this.#extent.height - 1);
  }

  /** Whether the reader has left the end of this text to look at something earlier. */
  isHeldBack(subject: string): boolean {
    return this.#extent.subject === subject && !this.#isAtEnd;
  }

  fit(extent: Extent): void {
    if (extent.subject !== this.#extent.subject) {
      this.top = this.left = 0;
      this.#isAtEnd = true;
    }
    const sticks = extent.follows || (this.top > 0 && extent.length === this.#extent.length);
    this.#extent = extent;
    this.by(sticks && this.#isAtEnd ? Number.POSITIVE_INFINITY : 0);
  }

  by(rows: number): void {
    const last = Math.max(0, this.#extent.length - this.#extent.height);
    this.top = clamp(this.top + rows, 0, last);
    this.#isAtEnd = this.top === last;
  }

  sideways(cells: number): void {
    this.left = Math.max(0, this.left + cells);
  }

  toStop(direction: 1 | -1): void {
    const { stops = [] } = this.#extent;
    const stop =
      direction > 0 ? stops.find((row) => row > this.top) : (stops.findLast((row) => row < this.top) ?? 0);
    this.by((stop ?? this.top) - this.top);
  }

  /** "21-40 of 300", or nothing when all is on show. */
  get position(): string {
    const { length, height } = this.#extent;
    const rows = length > height ? `${this.top + 1}-${this.top + height} of ${length}` : '';
    return [this.left > 0 && `from column ${this.left + 1}`, rows].filter(Boolean).join(' · ');
  }
}
