import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { writeLock } from '../../git/admin-folder.ts';
import type { Entry } from '../../model/entry.ts';
import { listFolder, replaceFile } from '../../system/files.ts';
import { expectSound } from './checkout.ts';
import { type Context, uninterruptible } from './context.ts';
import { lockOn, lockReasonFor, passOnLock } from './leases.ts';
import { currentEntry } from './lookup.ts';
import { withPathsLocked } from './operation.ts';

/** Protects the worktree until any process lets go of the hold that this returns, or `pid` ends. */
export async function takeLease(context: Context, seen: Entry, pid = process.pid): Promise<string> {
  const lease = `${seen.id}.${pid}.${randomUUID()}`;
  await withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    expectSound(entry);
    await markActive(context, entry);
    replaceFile(context.layout.leases(lease), '');
    if (lockOn(context.layout, entry)?.pid === pid) writeLock(entry.adminDir, lockReasonFor(pid));
  });
  return lease;
}

/** Returns whether there was such a hold. */
export async function releaseLease(context: Context, lease: string): Promise<boolean> {
  const { layout, registry } = context;
  const [id = '', pid] = lease.split('.');
  const entry = registry.get('worktrees', id);
  if (!entry || !listFolder(layout.leases()).includes(lease)) return false;
  await withPathsLocked(uninterruptible(context), [entry.path], async () => {
    fs.rmSync(layout.leases(lease), { force: true });
    passOnLock(layout, entry, Number(pid));
    await markActive(context, entry);
  });
  return true;
}

export function markActive({ registry, host }: Context, { id }: Entry) {
  return registry.update((change) => change.patch('worktrees', id, { lastActiveAt: host.now() }));
}
