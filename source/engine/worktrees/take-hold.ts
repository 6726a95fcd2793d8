import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { writeLock } from '../../git/admin-folder.ts';
import type { Entry } from '../../model/entry.ts';
import { listFolder, replaceFile } from '../../system/files.ts';
import { type Context, uninterruptible } from '../context.ts';
import { withPlaces } from '../recovery.ts';
import { expectSound } from './checkout.ts';
import { lockOn, lockReasonFor, passOnLock } from './holds.ts';
import { currentEntry } from './lookup.ts';

/** Protects the worktree until any process lets go of the hold that this returns, or `pid` ends. */
export async function takeHold(context: Context, seen: Entry, pid = process.pid): Promise<string> {
  const hold = `${seen.id}.${pid}.${randomUUID()}`;
  await withPlaces(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    expectSound(entry);
    await markActive(context, entry);
    replaceFile(context.layout.holds(hold), '');
    if (lockOn(context.layout, entry)?.pid === pid) writeLock(entry.adminDir, lockReasonFor(pid));
  });
  return hold;
}

/** Returns whether there was such a hold. */
export async function letGo(context: Context, hold: string): Promise<boolean> {
  const { layout, registry } = context;
  const [id = '', pid] = hold.split('.');
  const entry = registry.get('worktrees', id);
  if (!entry || !listFolder(layout.holds()).includes(hold)) return false;
  await withPlaces(uninterruptible(context), [entry.path], async () => {
    fs.rmSync(layout.holds(hold), { force: true });
    passOnLock(layout, entry, Number(pid));
    await markActive(context, entry);
  });
  return true;
}

function markActive({ registry, host }: Context, { id }: Entry) {
  return registry.update((change) => change.patch('worktrees', id, { lastActiveAt: host.now() }));
}
