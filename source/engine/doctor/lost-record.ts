import { readReflog } from '../../git/reflog.ts';
import { HEADS, listRefs } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { branchFor } from '../../model/names.ts';
import { signedId } from '../branches/own-branch.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { adoptWorktree } from '../lifecycle/adopt.ts';

/** Makes a record for one of our checkouts. Its own branch remembers the id, wherever HEAD has gone since. */
export async function listAgain(context: Context, path: string): Promise<void> {
  const adopted = await adoptWorktree(context, path);
  const git = gitOf(context, adopted);
  const branch = (await listRefs(git, HEADS + branchFor(adopted.name), `${HEADS}wt/`))
    .map(({ name }) => name.slice(HEADS.length))
    .find((name) => name === branchFor(adopted.name) || name.replaceAll('/', '-') === `wt-${adopted.name}`);
  const id = branch && signedId(await readReflog(git, adopted.commonDir, HEADS + branch));
  if (!branch || !id) return;
  await context.registry.update((change) => {
    if (id !== adopted.id && change.get('worktrees', id)) return;
    const session = change.data.sessions.find(({ worktree }) => worktree?.id === id);
    const owner: Partial<Entry> | undefined = session && {
      ownerKind: session.cardId ? 'workboard' : 'session',
      ownerId: session.cardId ?? session.id,
    };
    change.delete('worktrees', adopted.id);
    change.put('worktrees', { ...adopted, id, branch, adopted: undefined, ...owner });
  });
}
