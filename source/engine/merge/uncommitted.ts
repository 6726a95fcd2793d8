import { operationUnderWay } from '../../git/admin-folder.ts';
import { changedPaths } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count, someOf } from '../../model/text.ts';
import { fromRaw, type RawPath } from '../../system/raw-path.ts';
import { readChanges } from '../checkout/changes.ts';
import type { Context } from '../core/context.ts';

/** A worktree's status and its uncommitted files, unless git is in the middle of something there. */
export async function readUncommitted(context: Context, entry: Entry) {
  expectNoOperation(`"${entry.name}"`, entry.adminDir);
  const status = await readChanges(context, entry);
  return { status, changed: changedPaths(status) };
}

export function expectNoOperation(checkout: string, gitDir: string): void {
  const operation = operationUnderWay(gitDir);
  if (!operation) return;
  const message = `${checkout} has uncommitted work: a ${operation} is under way.`;
  throw new CoppiceError('uncommitted', message, 'Finish or abort it.');
}

export function uncommittedError({ name }: Entry, changed: readonly RawPath[]): CoppiceError {
  const files = `${count(changed.length, 'file')} (${someOf(changed.map(fromRaw))})`;
  return new CoppiceError(
    'uncommitted',
    `"${name}" has uncommitted work: ${files}.`,
    'Commit it, or use --commit MESSAGE.',
  );
}
