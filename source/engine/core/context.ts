import type { Git } from '../../git/git.ts';
import type { OpenReader } from '../../git/reader.ts';
import type { Entry } from '../../model/entry.ts';
import type { Broadcast, LifecycleEvent, Notice } from '../../model/events.ts';
import type { Asking } from '../../model/session.ts';
import type { TrustPrompt } from '../../model/trust.ts';
import type { Config } from '../../store/config.ts';
import type { DebugLog } from '../../store/debug-log.ts';
import type { Intent, Journal } from '../../store/journal.ts';
import type { Layout } from '../../store/layout.ts';
import type { Registry } from '../../store/registry.ts';
import type { BoundedLog } from '../../system/bounded-log.ts';
import type { Environment } from '../../system/process.ts';
import type { Live } from './live.ts';

/** All that the engine knows of the process it runs in. */
export type Host = {
  /** For scripts and agents. */
  env: Environment;
  home: string;
  umask: number;
  now(): number;
  /** The command line that starts Coppice. */
  self: readonly string[];
};

export type StateFolder = {
  layout: Layout;
  registry: Registry;
  journal: Journal;
  events: BoundedLog<LifecycleEvent>;
};

/** One call into the engine: where it works, and on whose behalf. */
export type Context = StateFolder & {
  host: Host;
  config: Config;
  git: Git;
  openReader: OpenReader;
  debug: DebugLog;
  live: Live;
  /** Whether the repository's scripts and hooks may run. */
  trusted: boolean;
  signal?: AbortSignal;
  /** Aborted when the caller's connection ends. */
  gone?: AbortSignal;
  asking: Asking;
  /** The descriptor that a run's command reads, if the caller is in this process and has one to give. */
  stdin?: number;
  /** Present if a person can be asked to agree to the repository's scripts. */
  trustPrompt?: TrustPrompt;
  /** Recovers an operation of any kind whose process has died. */
  finishOrUndo(context: Context, intent: Intent): Promise<void>;
  /** Closes the terminals of a worktree that is being removed. */
  closeTerminals(context: Context, entry: Entry): Promise<void>;
  /** Tells the caller. */
  notify(kind: Notice['kind'], text: string): void;
  /** Tells every subscriber. */
  broadcast(broadcast: Broadcast): void;
};

/** For cleaning up after a call, which must go on even though the call was cancelled. */
export function uninterruptible(context: Context): Context {
  return { ...context, signal: undefined };
}

/** For work that a caller without `operator.admin` asked for, even if an admin sets it going. */
export function untrusted(context: Context): Context {
  return { ...context, trusted: false, git: context.git.withoutHooks() };
}
