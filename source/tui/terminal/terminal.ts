import type { Client } from '../../api/client.ts';
import type { Parting } from '../../api/viewer/attach.ts';
import type { Target } from '../../api/viewer/line.ts';
import type { Command } from '../../system/process.ts';

export type Size = { width: number; height: number };

/** What is shown before a program has the terminal, and whether its output then stays until Enter. */
export type Manners = { greeting?: string; pausesAfter?(code: number | null): boolean };

/** What the UI asks of a terminal, beyond showing its frames. */
export interface Terminal {
  readonly size: Size;
  copy(text: string): void;
  /** Rings, and shows a notification. */
  notify(news: string): void;
  setTitle(title: string): void;
  refresh(): void;
  /** Lends the terminal to a program, and returns its exit code. */
  handOver(command: Command, manners: Manners): Promise<number | null>;
  /** Lends it to one of our own terminals. */
  attach(client: Client, target: Target, detachKey: string): Promise<Parting>;
  suspend(): void;
  quit(): void;
}

export const isTooSmall = ({ width, height }: Size) => width < 60 || height < 14;
