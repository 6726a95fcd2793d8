import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { fromRaw } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { provisionedPaths } from '../setup/provision.ts';
import type { Move } from './move.ts';

/**
 * An agent's or a hook's `git add -A` commits a copied secret along with the rest. Only a person's
 * plain merge of commits that were already made may land one.
 */
export function guardProvisioned(
  context: Context,
  entry: Entry,
  move: Move,
  { mayLand }: { mayLand: boolean },
) {
  const provisioned = provisionedPaths(context.layout, entry);
  const added = move.changes.filter(({ change, path }) => change === 'A' && provisioned.has(path));
  if (added.length === 0) return;
  const files = someOf(added.map(({ path }) => fromRaw(path)));
  const problem = `"${entry.name}" has committed what was only provisioned for it: ${files}.`;
  if (mayLand) return context.notify('warning', `${problem} The merge adds that to ${move.branch}.`);
  throw new CoppiceError(
    'refused',
    `${problem} Nothing was merged.`,
    'Take it out with "git rm --cached" and commit, then merge with --squash to keep it out of the history.',
  );
}
