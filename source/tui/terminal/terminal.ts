import type { Command } from '../../system/process.ts';

export type Size = { width: number; height: number };

/** What the UI asks of a terminal, beyond showing its frames. */
export interface Terminal {
  readonly size: Size;
  copy(text: string): void;
  /** Rings, and shows a notification. */
  notify(news: string): void;
  setTitle(title: string): void;
  refresh(): void;
  /** Lends the terminal to a program, and returns its exit code. */
  handOver(command: Command, greeting: string): Promise<number | null>;
  suspend(): void;
  quit(): void;
}

export const isTooSmall = ({ width, height }: Size) => width < 60 || height < 14;
