import { findRepository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { expectSound } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { supplyForCreate } from '../setup/dependencies/supply.ts';
import { expectTrustToCreate } from '../setup/gate.ts';
import { setUp } from '../setup/set-up.ts';

/** Gives a stranger's code what was held back: included files, hooks and the setup script. */
export function trustWorktree(context: Context, seen: Entry): Promise<Entry> {
  return withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    if (!entry.untrusted) return entry;
    expectSound(entry);
    const trusted = { ...entry, untrusted: undefined };
    await expectTrustToCreate(context, trusted);
    // Recorded last, so that asking again repeats a setup that failed.
    const supply = await supplyForCreate(context, trusted);
    await setUp(context, trusted, await findRepository(context.git, entry.sourceRoot), { supply });
    await context.registry.update((change) => change.patch('worktrees', entry.id, { untrusted: undefined }));
    return trusted;
  });
}
