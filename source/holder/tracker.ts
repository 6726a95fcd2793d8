import type { TerminalEnding } from '../model/terminal/terminal.ts';

/** What a tracker may see and do. The program starts just after it has been made. */
export type Tracked = {
  write(keys: string | Buffer): void;
  lines(): string[];
  isBracketedPaste(): boolean;
  /** The people who are attached. */
  viewers(): number;
  /** Both sides of the pty, once the program has started. A child of the holder would inherit them. */
  descriptors: number[];
};

/** Follows an agent's state from inside its holder. */
export type Tracker = {
  /** What follows `OSC 7501;`. No viewer sees it. */
  status(payload: string): void;
  title(text: string): void;
  /** The screen has taken some output. */
  output(): void;
  /** A viewer has sent keys, or a report of its mouse or focus. True if the tracker will pass them on itself. */
  input(keys: Buffer): boolean;
  resized(): void;
  viewersChanged(): void;
  exit(ending: TerminalEnding): void;
  request(message: unknown): unknown;
};
