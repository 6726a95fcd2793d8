import type { MergeMethod, Proposal, PullRequest } from '../../../model/pull-request.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { mergePullRequest } from '../../actions/pull-request.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { useHost } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import { accent } from '../../text/line.ts';
import { confirm } from '../confirm/index.tsx';
import { summaryLines, warningLines } from './pull-request-box.tsx';

type Shown = { pull: PullRequest; proposal: Proposal };

/** What it shows does not change while it is open, and is all that `y` can merge. */
export function askToMerge(store: Store, worktree: WorktreeRecord, shown: Shown, onMerged: () => void): void {
  let method: MergeMethod | undefined;
  const toggle = (key: string, wanted: MergeMethod) => ({
    keys: [key],
    label: wanted,
    run() {
      method = method === wanted ? undefined : wanted;
    },
  });
  const question = confirm(store, {
    render: () => <MergeQuestion {...shown} method={method} />,
    verb: 'merge',
    onYes: () => mergePullRequest(store, { id: worktree.id, head: shown.pull.head, method }, onMerged),
  });
  store.dialogs.open({
    ...question,
    choices: () => [...question.choices(), toggle('s', 'squash'), toggle('r', 'rebase')],
  });
}

function MergeQuestion({ pull, proposal, method }: Shown & { method?: MergeMethod }) {
  const { width } = useDialogSize();
  const box = (wanted: MergeMethod) => ` [${method === wanted ? 'x' : ' '}] `;
  return (
    <DialogBox
      title={`Merge #${pull.number} into ${pull.base}? This cannot be undone here.`}
      body={summaryLines(pull, useHost().now(), width)}
      foot={[
        ...warningLines(pull, proposal, width),
        [accent('s'), box('squash'), 'squash into one commit'],
        [accent('r'), box('rebase'), 'rebase its commits'],
      ]}
    />
  );
}
