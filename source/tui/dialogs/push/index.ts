import type { CallOptions } from '../../../api/client.ts';
import { CoppiceError, hasCode, messageOf } from '../../../model/errors.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';
import { TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

/** A push cannot be undone, so it asks first. Uncommitted work leads on to a form for its message. */
export function askToPush(store: Store, worktree: WorktreeRecord): void {
  const branch = store.statuses.of(worktree.id)?.headBranch ?? worktree.branch;
  const onYes = () =>
    runJob(store, `Pushing ${worktree.name}`, (options) =>
      push(store, worktree, undefined, options).catch((error) => {
        if (!hasCode(error, 'uncommitted')) throw error;
        store.dialogs.queue(commitForm(store, worktree, messageOf(error)));
        return undefined;
      }),
    );
  const text = `${branch} goes to its own name on the remote. Nobody else's commits are ever replaced.`;
  store.dialogs.open(confirm(store, { title: `Push ${worktree.name}?`, text, verb: 'push', onYes }));
}

function commitForm(store: Store, worktree: WorktreeRecord, intro: string): Form {
  const message = new TextField('Message', {
    value: store.lists.sessionIn(worktree.id)?.label,
    multiline: true,
  });
  return new Form(store, {
    title: `Commit and push ${worktree.name}`,
    intro,
    fields: [message],
    verb: 'commit and push',
    check() {
      if (!message.value) throw new CoppiceError('usage', 'Write a commit message first.');
      return `Pushing ${worktree.name}`;
    },
    send: (options) => push(store, worktree, message.value, options),
  });
}

async function push(
  { client }: Store,
  { id }: WorktreeRecord,
  commit: string | undefined,
  options: CallOptions,
) {
  const { branch, remote } = await client.call('worktrees.push', { id, commit }, options);
  return `Pushed ${branch} to ${remote}.`;
}
