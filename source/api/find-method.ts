import type { Method } from './method.ts';

/** Ever larger parts of the table, so that a short command loads no more of the engine than it needs. */
const PARTS: (() => Promise<Record<string, Method>>)[] = [
  async () => (await import('./methods/records.ts')).recordMethods,
  async () => (await import('./methods/status.ts')).statusMethods,
  async () => (await import('./methods/attention.ts')).attentionMethods,
  async () => (await import('./methods/worktrees.ts')).worktreeMethods,
  async () => (await import('./methods.ts')).METHODS,
];

const loaded = new Map<string, Method>();

export async function findMethod(name: string): Promise<Method | undefined> {
  for (const load of PARTS) {
    if (loaded.has(name)) break;
    for (const [key, method] of Object.entries(await load())) loaded.set(key, method);
  }
  return loaded.get(name);
}
