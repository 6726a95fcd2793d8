import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import type { ChangeSide } from '../../store/journal.ts';
import { lstat } from '../../system/files.ts';

const MAX_TRIES = 6;
const RETRY_MS = 100;

const lockOf = ({ gitDir }: ChangeSide) => join(gitDir, 'index.lock');
const claimOf = ({ gitStaging }: ChangeSide) => join(gitStaging, 'claim');

/** Takes git's own lock on the index, as a second name of a file of ours: that shows whose it is after a crash. */
export async function lockIndex(side: ChangeSide): Promise<void> {
  fs.writeFileSync(claimOf(side), '');
  for (let tries = 1; ; tries++) {
    try {
      return fs.linkSync(claimOf(side), lockOf(side));
    } catch (error) {
      // A file system without hard links goes unlocked. The checks for what was written meanwhile remain.
      if (hasCode(error, 'EPERM', 'ENOTSUP')) return;
      if (!hasCode(error, 'EEXIST')) throw error;
      if (tries === MAX_TRIES)
        throw new CoppiceError(
          'locked',
          `Git is at work in ${side.root}.`,
          `If it is not, delete ${lockOf(side)}.`,
        );
      // An editor that polls `git status` takes the index for a moment.
      await sleep(RETRY_MS * tries);
    }
  }
}

export function unlockIndex(side: ChangeSide): void {
  const lock = lstat(lockOf(side));
  if (lock && lock.ino === lstat(claimOf(side))?.ino) fs.rmSync(lockOf(side));
}
