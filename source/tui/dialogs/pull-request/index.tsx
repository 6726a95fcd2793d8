import { describeError } from '../../../model/errors.ts';
import { isOpen, type Proposal } from '../../../model/pull-request.ts';
import type { WorktreeRecord, WorktreeStatus } from '../../../model/worktree.ts';
import { fixPullRequest, markReady } from '../../actions/pull-request.ts';
import type { Choice, Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import { explain } from '../../text/explain.ts';
import { closing } from '../confirm/index.tsx';
import { askToRemove } from '../remove/index.tsx';
import { askToOpen, askToUpdate } from './forms.ts';
import { askToMerge } from './merge.tsx';
import { PullRequestBox } from './pull-request-box.tsx';

/** Shows a worktree's pull request and what can be done with it, or the form that opens one. */
export function openPullRequest(store: Store, worktree: WorktreeRecord): void {
  store.dialogs.open(new PullRequestDialog(store, worktree));
}

class PullRequestDialog implements Dialog {
  readonly #store: Store;
  readonly #worktree: WorktreeRecord;
  #status: WorktreeStatus | undefined;
  #proposal: Proposal | undefined;
  #problem: string | undefined;

  constructor(store: Store, worktree: WorktreeRecord) {
    this.#store = store;
    this.#worktree = worktree;
  }

  render() {
    const { id, name } = this.#worktree;
    const known = { status: this.#status, proposal: this.#proposal, problem: this.#problem };
    return <PullRequestBox id={id} name={name} {...known} load={this.#load} />;
  }

  choices(): Choice[] {
    const [store, worktree, proposal, pull] = [
      this.#store,
      this.#worktree,
      this.#proposal,
      this.#status?.pullRequest,
    ];
    if (!pull) return [];
    const copy = () => {
      store.terminal.copy(pull.url);
      store.messages.say(`Copied ${pull.url}`, 'done');
    };
    const always = [
      { keys: ['c'], label: 'copy address', run: copy },
      { keys: ['esc'], label: 'close', run: () => store.dialogs.close() },
    ];
    if (!proposal) return always;
    const choice = (key: string, label: string, run: () => unknown) => ({
      keys: [key],
      label,
      run: closing(store, run),
    });
    if (!isOpen(pull)) {
      return [
        choice('d', 'remove the worktree', () => askToRemove(store, [worktree])),
        choice('n', 'new pull request', () => askToOpen(store, worktree, proposal)),
        ...always,
      ];
    }
    const comeBack = () => store.dialogs.queue(new PullRequestDialog(store, worktree));
    return [
      pull.state === 'draft'
        ? choice('r', 'ready for review', () => markReady(store, worktree))
        : choice('m', 'merge', () => askToMerge(store, worktree, { pull, proposal }, comeBack)),
      choice('f', 'fix with the agent', () => fixPullRequest(store, worktree)),
      choice('p', 'push', () => askToUpdate(store, worktree, proposal)),
      ...always,
    ];
  }

  /** Both answers come from this machine, so the dialog never waits on the forge. */
  readonly #load = async (): Promise<void> => {
    const [store, worktree] = [this.#store, this.#worktree];
    const [listed, proposal] = await Promise.all([
      store.client.call('worktrees.status', { ids: [worktree.id] }).catch(describeError),
      store.client.call('pullRequests.propose', { id: worktree.id }).catch(explain),
    ]);
    if (store.dialogs.current !== this) return;
    this.#status = 'worktrees' in listed ? listed.worktrees[0]?.status : undefined;
    [this.#proposal, this.#problem] =
      typeof proposal === 'string' ? [undefined, proposal] : [proposal, undefined];
    if ('message' in listed) this.#problem = listed.message;
    else if (this.#proposal && !this.#status?.pullRequest) askToOpen(store, worktree, this.#proposal);
    store.changed();
  };
}
