import type { CallOptions, Client } from '../api/client.ts';
import type { Host } from '../engine/core/context.ts';
import { CoppiceError } from '../model/errors.ts';
import type { Asking } from '../model/session.ts';
import type { FlagName, Flags } from './flags.ts';

export type Invocation = {
  args: string[];
  /** What follows `--`, for a command that takes another. */
  rest: string[] | undefined;
  flags: Flags;
  host: Host;
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
  /** While `work` runs, signals are its own to handle. */
  withOwnSignals<Result>(work: () => Promise<Result>): Promise<Result>;
  connect(): Promise<Client>;
  /** Calls a method, with its narration on stderr and Ctrl-C to cancel. */
  call: Client['call'];
  /** Whether a person can be asked, on stdin and stderr. */
  isAtTerminal(): boolean;
  notify: NonNullable<CallOptions['onNotice']>;
};

/** A command's answer, for a script and for a person. */
export type Report = { json: unknown; text(): string | Promise<string>; exitCode?: number };

/** One that prints for itself returns no report. */
export type Handler = (invocation: Invocation) => Promise<Report | undefined>;

export type Command = {
  /** Its words, such as "session send". The UI's is empty. */
  name: string;
  /** In brackets when optional. */
  args?: readonly string[];
  takesCommand?: boolean;
  flags?: readonly FlagName[];
  summary: string;
  example: string;
  /** For our own shell functions, and left out of help. */
  hidden?: boolean;
  /** When it uses this state folder's gateway. `always` starts one if need be; `for-status` only gains speed by it. */
  gateway?: 'if-running' | 'always' | 'for-status';
  /** When its turns wait for a person: with a terminal to ask at, and without. */
  asking?: { atTerminal: Asking; otherwise: Asking };
  load(): Promise<Handler>;
};

export const EXIT = { done: 0, failed: 1, usage: 2, kept: 3 } as const;

/** Loads a command's code only when it is the one that runs. */
export const from =
  <Module>(load: () => Promise<Module>) =>
  <Name extends keyof Module>(name: Name) =>
  async () =>
    (await load())[name];

export function usageError(message: string, command = ''): CoppiceError {
  return new CoppiceError(
    'usage',
    message,
    `See "${['coppice', command, '--help'].filter(Boolean).join(' ')}".`,
  );
}
