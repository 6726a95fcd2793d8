import type { MergeResult } from './merge.ts';
import type { RunExit, RunResult } from './session.ts';

export const MAX_ATTEMPTS = 3;

export type RunSettings = { autoMerge: boolean; cleanup: boolean };

export type RunFacts = RunSettings & {
  exit: RunExit;
  attempts: number;
  /** A person stopped it. */
  stopped: boolean;
  lossless: boolean;
  /** It is lossless because its commits were pushed, and the target still lacks them. */
  onlyPushed?: boolean;
  /** Absent until a merge has been tried. */
  merge?: MergeResult['outcome'];
};

/** The next step, or the outcome when there is none left. */
export type Decision =
  'retry' | 'merge' | 'remove' | 'commit-and-remove' | Exclude<RunResult['outcome'], 'cleaned'>;

export function decide(facts: RunFacts): Decision {
  const { exit, attempts, stopped, lossless, onlyPushed, merge, autoMerge, cleanup } = facts;
  if (stopped || exit === 'keep-alive') return 'kept';
  if (exit === 'retry' && attempts < MAX_ATTEMPTS) return 'retry';
  if (exit !== 'success') return lossless || cleanup ? 'remove' : 'kept';
  if (merge === 'merged' || merge === 'conflicts' || merge === 'check-failed') return merge;
  if (autoMerge && merge === undefined && (!lossless || onlyPushed)) return 'merge';
  if (lossless) return 'remove';
  return cleanup ? 'commit-and-remove' : 'kept';
}

/** `code` is absent after a signal or a time-out. A built-in agent's codes mean nothing to us. */
export function classifyExit(
  code: number | undefined,
  agent: { builtIn: boolean; retryCodes: readonly number[] },
): RunExit {
  if (code === 0) return 'success';
  if (code === undefined || agent.builtIn) return 'error';
  if (agent.retryCodes.includes(code)) return 'retry';
  return code === 3 ? 'keep-alive' : 'error';
}
