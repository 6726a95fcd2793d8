import { join } from 'node:path';
import { isLive } from '../model/entry.ts';
import { endDaemonsOf, endOwnerless } from '../system/process-records.ts';
import type { Journal } from './journal.ts';
import type { Layout } from './layout.ts';
import type { Registry } from './registry.ts';

/** For `supervise`. */
export const processRecords = (layout: Layout): string => join(layout.root, 'processes');

/** Ends what the scripts of a worktree left running. */
export function endDaemons(layout: Layout, worktreeId: string): Promise<void> {
  return endDaemonsOf(processRecords(layout), worktreeId);
}

/** Ends what a killed Coppice was running, and the daemons of worktrees that are gone. */
export function endOrphans({ layout, registry, journal }: State): Promise<void> {
  const stands = (id: string) => registry.read().worktrees.some((entry) => entry.id === id && isLive(entry));
  // An operation records its worktree before it clears its intent, so the last look settles it.
  const isGone = (id: string) => !stands(id) && !journal.ids().includes(id) && !stands(id);
  return endOwnerless(processRecords(layout), isGone);
}

type State = { layout: Layout; registry: Registry; journal: Journal };
