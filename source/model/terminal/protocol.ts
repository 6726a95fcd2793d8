import type { TrackerSpec } from '../agent-report.ts';
import type { Entry } from '../entry.ts';
import type { ErrorReport } from '../errors.ts';
import type { Colours, Output, Screen, ScreenParts, Size, TerminalRef } from './terminal.ts';

// What a holder and its clients say to each other, as lines of JSON.

/** A holder may outlive its release. Raise this when an old one could no longer be understood. */
export const HOLDER_PROTOCOL = 1;

/** Sent to a new holder's stdin, since the environment must not be stored. */
export type Launch = TerminalRef & {
  stateFolder: string;
  command: { program: string; args: readonly string[]; cwd: string; env: Record<string, string | undefined> };
  size: Size;
  /** On the worktree, under the holder's pid. */
  lease?: { name: string; worktree: Entry };
  /** For the tracker of an agent's state. */
  agent?: TrackerSpec;
};

/** `data` is in base64: a mouse report need not be UTF-8. */
export type ViewerInput = { data?: string; size?: Size; colours?: Colours };

export type HolderCalls = {
  screen(parts: ScreenParts): Screen;
  type(typed: { text: string; paste?: boolean }): void;
  tracker(message: unknown): unknown;
  /** Makes this connection a viewer, until it ends. */
  attach(size: Size): void;
  /** Waits for output. */
  read(nothing: object): Output;
  write(input: ViewerInput): void;
};

export type HolderRequest = { protocol: number; id: number; call: keyof HolderCalls; params: unknown };
export type HolderAnswer = { id: number; result?: unknown; error?: ErrorReport };
