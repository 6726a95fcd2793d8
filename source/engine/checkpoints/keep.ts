import { findObjects, writeHoldingTree, writeOwnCommit } from '../../git/objects.ts';
import { changeRefs, resolveCommit } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { checkpointRefFor } from '../../model/names.ts';
import { type History, type Kept, readHistory, writeHistory } from '../../store/checkpoints.ts';
import { withLock } from '../../system/locks.ts';
import { clearStaleRefLocks } from '../branches/own-branch.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';
import { type CheckoutState, digestOfState, stateAsText } from './state.ts';

// One ref leads to a chain of commits. Each has a state as its message, that state's trees and blobs in its own
// tree, and its commits as further parents, so `git gc` takes none of them.

/** Changes a worktree's history, one process at a time. Nothing is written if `change` throws. */
export function withHistory<Result>(
  { layout }: Context,
  { id }: Entry,
  change: (history: History) => Promise<Result> | Result,
): Promise<Result> {
  return withLock(lockFile(layout, 'checkpoints', id), async () => {
    const history = readHistory(layout, id);
    const before = JSON.stringify(history);
    const result = await change(history);
    if (JSON.stringify(history) !== before) writeHistory(layout, id, history);
    return result;
  });
}

/** `also` are further objects to keep with it. The caller is inside `withHistory`. */
export async function keepState(
  context: Context,
  entry: Entry,
  history: History,
  state: CheckoutState,
  also: readonly string[] = [],
): Promise<Kept> {
  const { head, files, index, indexExtras, exact, operation, seen } = state;
  const digest = digestOfState(state);
  const { last } = history;
  if (last?.digest === digest && also.length === 0 && last.commit === (await tipOf(context, entry)))
    return { commit: last.commit, files };
  const commit = await extendChain(context, entry, {
    likelyTip: last?.commit,
    head,
    trees: { files, index },
    names: [
      ...(indexExtras ? [indexExtras] : []),
      ...exact.filter(({ id, raw }) => raw !== id).map(({ raw }) => raw),
      ...operation.map(({ id }) => id),
      ...(seen?.needs ?? []),
      ...also,
    ],
    body: stateAsText(state),
  });
  history.last = { commit, files, digest };
  return { commit, files };
}

/** Keeps objects from `git gc` for as long as the worktree's checkpoints. */
export async function keepObjects(context: Context, entry: Entry, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  await withHistory(context, entry, () => extendChain(context, entry, { trees: {}, names, body: '{}' }));
}

export async function readState(context: Context, entry: Entry, { commit }: Kept): Promise<CheckoutState> {
  const { code, stdout } = await gitFor(context, entry).attempt(['cat-file', 'commit', commit]);
  if (code === 0) return JSON.parse(stdout.toString().trimEnd().split('\n').at(-1) ?? '');
  throw new CoppiceError(
    'not-found',
    `That checkpoint of "${entry.name}" is no longer in the repository.`,
    `It was kept by ${checkpointRefFor(entry.id)}, which has been deleted, or the repository was cloned anew.`,
  );
}

/** Not `gitOf`: like a commit, a checkpoint does not wait for the disk. */
const gitFor = ({ git }: Context, { commonDir }: Entry) => git.withoutHooks().at(commonDir);

const tipOf = (context: Context, entry: Entry) =>
  resolveCommit(gitFor(context, entry), checkpointRefFor(entry.id));

type Link = {
  likelyTip?: string;
  head?: string;
  trees: Record<string, string>;
  names: readonly string[];
  body: string;
};

async function extendChain(context: Context, entry: Entry, { likelyTip, head, trees, names, body }: Link) {
  const git = gitFor(context, entry);
  const objects = names.length > 0 ? await findObjects(git, new Set(names)) : [];
  const tree = await writeHoldingTree(git, [
    ...Object.entries(trees).map(([name, id]) => ({ name, id, type: 'tree' })),
    ...objects.filter(({ type }) => type === 'blob' || type === 'tree'),
  ]);
  const commits = objects.filter(({ type }) => type === 'commit').map(({ id }) => id);
  const message = `Checkpoint of ${entry.name}\n\n${body}`;
  const ref = checkpointRefFor(entry.id);
  await clearStaleRefLocks(entry, [ref]);
  const addAfter = async (tip: string | undefined) => {
    const parents = [...new Set([tip, head, ...commits])].filter((id) => id !== undefined);
    const commit = await writeOwnCommit(git, { tree, parents, message, at: context.host.now() });
    await changeRefs(git, [{ ref, from: tip, to: commit }]);
    return commit;
  };
  // Asking for the tip costs a process, and git refuses the change if the guess is wrong.
  return (likelyTip && (await addAfter(likelyTip).catch(() => ''))) || addAfter(await tipOf(context, entry));
}
