import fs from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../../model/entry.ts';
import { isRegistered } from '../core/checkout.ts';

/** Where an admin folder is while git must not see it. */
export const unlistedAdminDir = ({ commonDir, id }: Entry) => join(commonDir, `coppice-${id}`);

/** Git forgets the worktree in one step. Returns where its admin folder now is. */
export function unregister(entry: Entry): string {
  if (isRegistered(entry)) fs.renameSync(entry.adminDir, unlistedAdminDir(entry));
  return unlistedAdminDir(entry);
}
