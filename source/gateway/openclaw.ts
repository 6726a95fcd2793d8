import type { MethodName } from '../api/methods.ts';
import type { Scope } from '../model/scopes.ts';

/** The methods that OpenClaw's own gateway answers as ours does. Its sessions and cards have other shapes. */
export const OPENCLAW_SCOPES: Partial<Record<MethodName, Scope>> = {
  'worktrees.list': 'operator.read',
  'worktrees.branches': 'operator.write',
  'worktrees.create': 'operator.admin',
  'worktrees.remove': 'operator.admin',
  'worktrees.restore': 'operator.admin',
  'worktrees.gc': 'operator.admin',
  'taskSuggestions.list': 'operator.read',
  'taskSuggestions.create': 'operator.write',
  'taskSuggestions.accept': 'operator.admin',
  'taskSuggestions.dismiss': 'operator.write',
};

export const OPENCLAW_EVENTS = ['task.suggestion'];

/** OpenClaw has no `worktrees.changed`, so the client announces the changes that it makes itself. */
export const changesWorktrees = (name: MethodName) => OPENCLAW_SCOPES[name] === 'operator.admin';

/**
 * OpenClaw refuses a key that it does not know. Those that change nothing are left out; one that does,
 * such as `ifLossless`, stays and is refused.
 */
export function toOpenClawParams(params: object): object {
  const matters = ([key, value]: [string, unknown]) =>
    key !== 'details' && value !== false && !(key === 'from' && value === 'base');
  return Object.fromEntries(Object.entries(params).filter(matters));
}
