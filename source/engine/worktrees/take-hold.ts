import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { writeLock } from '../../git/admin-folder.ts';
import type { Entry } from '../../model/entry.ts';
import { replaceFile } from '../../system/files.ts';
import { type Context, uninterruptible } from '../context.ts';
import { withPlaces } from '../recovery.ts';
import { expectSound } from './checkout.ts';
import { lockOn, lockReasonFor, passOnLock } from './holds.ts';
import { currentEntry } from './lookup.ts';

/** Protects the worktree until the returned function is called, or this process ends. */
export async function holdWorktree(context: Context, seen: Entry): Promise<() => Promise<void>> {
  const file = context.layout.holds(`${seen.id}.${process.pid}.${randomUUID()}`);
  await withPlaces(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    expectSound(entry);
    await markActive(context, entry);
    replaceFile(file, '');
    if (lockOn(context.layout, entry)?.pid === process.pid)
      writeLock(entry.adminDir, lockReasonFor(process.pid));
  });
  return () =>
    withPlaces(uninterruptible(context), [seen.path], async () => {
      fs.rmSync(file, { force: true });
      passOnLock(context.layout, seen, process.pid);
      await markActive(context, seen);
    });
}

function markActive({ registry, host }: Context, { id }: Entry) {
  return registry.update((change) => change.patch('worktrees', id, { lastActiveAt: host.now() }));
}
