import type { Method } from './method.ts';
import type { MethodName } from './methods.ts';

type Part = () => Promise<Record<string, Method>>;

const whole: Part = async () => (await import('./methods.ts')).METHODS;
const records: Part = async () => (await import('./methods/records.ts')).recordMethods;
const attention: Part = async () => (await import('./methods/attention.ts')).attentionMethods;
const worktrees: Part = async () => (await import('./methods/worktrees.ts')).worktreeMethods;

/** The methods that are called most need only their part of the table, and so of the engine. */
const SHORTCUTS = new Map<string, Part>(
  Object.entries({
    'worktrees.list': records,
    'worktrees.get': records,
    'worktrees.status': async () => (await import('./methods/status.ts')).statusMethods,
    'worktrees.create': worktrees,
    'worktrees.remove': worktrees,
    'worktrees.restore': worktrees,
    'worktrees.sync': async () => (await import('./methods/branches.ts')).branchMethods,
    'sessions.status': attention,
    'sessions.takeReport': attention,
    'sessions.callTool': attention,
  } satisfies Partial<Record<MethodName, Part>>),
);

export async function findMethod(name: string): Promise<Method | undefined> {
  const methods = await (SHORTCUTS.get(name) ?? whole)();
  return Object.hasOwn(methods, name) ? methods[name] : undefined;
}
