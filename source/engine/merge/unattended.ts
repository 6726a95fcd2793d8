import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { Move } from './move.ts';

/** Refuses a merge that a person may make, but that must not happen by itself. */
export function expectSafeUnattended(entry: Entry, { changes }: Move): void {
  if (entry.untrusted) {
    const message = `"${entry.name}" was not merged: it holds a stranger's code. Look at it, then merge it yourself.`;
    throw new CoppiceError('refused', message);
  }
  if (!entry.confined || !changes.some(({ path }) => /^\.openclaw(\/|$)/i.test(path))) return;
  const cause = "it changes the repository's scripts in .openclaw, which run outside the sandbox";
  throw new CoppiceError(
    'refused',
    `"${entry.name}" was not merged: ${cause}. Look at it, then merge it yourself.`,
  );
}
