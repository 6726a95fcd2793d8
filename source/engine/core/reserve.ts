import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { CheckIntent, CreateIntent, RestoreIntent } from '../../store/journal.ts';
import type { Context } from './context.ts';

const PORTS_EACH = 10;

/** Refuses a newcomer, given the worktrees that are live or on their way. */
export type LimitCheck = (present: readonly Entry[]) => void;

/** Journals a worktree that is about to appear. Its ports, and its place under any limit, are then taken. */
export function reserve<Intent extends CreateIntent | RestoreIntent | CheckIntent>(
  context: Context,
  intent: Intent,
  checkLimits?: LimitCheck,
): Promise<Intent> {
  return context.registry.update(() => {
    const present = presentEntries(context);
    checkLimits?.(present);
    const reserved = {
      ...intent,
      entry: { ...intent.entry, port: freePort(context, present, intent.entry.port) },
    };
    context.journal.write(reserved);
    return reserved;
  });
}

export function presentEntries({ registry, journal }: Context): Entry[] {
  const coming = journal
    .pending()
    .filter(({ operation }) => ['create', 'restore', 'check'].includes(operation));
  const entries = [...coming.map(({ entry }) => entry), ...registry.read().worktrees.filter(isLive)];
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
}

export function freePort({ config }: Context, present: readonly Entry[], preferred = 0): number {
  const taken = new Set(present.map(({ port }) => port));
  const isFree = (port: number) => {
    for (let near = port - PORTS_EACH + 1; near < port + PORTS_EACH; near++)
      if (taken.has(near)) return false;
    return true;
  };
  if (preferred > 0 && isFree(preferred)) return preferred;
  for (let port = config.create.first_port; port + PORTS_EACH <= 65_536; port += PORTS_EACH) {
    if (isFree(port)) return port;
  }
  throw new CoppiceError(
    'limit',
    'Every range of ports belongs to a live worktree.',
    'Remove some worktrees.',
  );
}
