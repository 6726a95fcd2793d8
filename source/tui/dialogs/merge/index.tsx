import { describeError, type ErrorReport } from '../../../model/errors.ts';
import type { Notice } from '../../../model/events.ts';
import type { MergeResult } from '../../../model/merge.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { handToAgent, merge } from '../../actions/merge.ts';
import type { Choice, Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import { closing } from '../confirm/index.tsx';
import { type Field, Picker, TextField } from '../form/fields.ts';
import { FieldBox } from '../form/form-box.tsx';
import { MergeBox, type MergeRequest } from './merge-box.tsx';

/** Shows the dry run, and merges only on `y`. */
export function previewMerge(store: Store, worktree: WorktreeRecord): void {
  store.dialogs.open(new MergePreview(store, worktree));
}

class MergePreview implements Dialog {
  readonly #store: Store;
  readonly #worktree: WorktreeRecord;
  #request: MergeRequest = {};
  #result: MergeResult | undefined;
  #refusal: ErrorReport | undefined;
  /** What the dry run said of the uncommitted work that is now to be committed first. */
  #uncommitted: string | undefined;
  #warnings: string[] = [];

  constructor(store: Store, worktree: WorktreeRecord) {
    this.#store = store;
    this.#worktree = worktree;
    void this.#dryRun({});
  }

  render() {
    const warnings = [this.#inUse(), this.#uncommitted, ...new Set(this.#warnings)];
    return (
      <MergeBox
        name={this.#worktree.name}
        request={this.#request}
        result={this.#result}
        refusal={this.#refusal}
        warnings={warnings.filter((text) => text !== undefined)}
      />
    );
  }

  choices(): Choice[] {
    const [store, worktree, request, result] = [this.#store, this.#worktree, this.#request, this.#result];
    const toggle = (option: 'squash' | 'keep') => () => {
      this.#request = { ...request, [option]: !request[option] };
      if (option === 'squash' && request.rebase) void this.#dryRun({ rebase: false });
    };
    // A rebase can conflict where a merge does not, so it has a dry run of its own.
    const rebase = {
      keys: ['r'],
      label: request.rebase ? 'no rebase' : 'rebase',
      run: () => this.#dryRun({ rebase: !request.rebase, squash: false, message: undefined }),
    };
    const target = { keys: ['t'], label: 'target', run: () => this.#askForTarget() };
    const back = request.rebase ? [rebase] : [];
    if (result?.outcome === 'conflicts') {
      const obstacle = store.client.obstacle('worktrees.handOver');
      const run = closing(store, () => handToAgent(store, worktree, result));
      return [{ keys: ['a'], label: 'hand this conflict to the agent', obstacle, run }, ...back, target];
    }
    if (result?.outcome !== 'would-merge') return [...back, target];
    const message = new TextField('Message', { value: request.commit, multiline: true });
    return [
      {
        keys: ['y'],
        label: request.commit ? 'commit and merge' : 'merge',
        obstacle: this.#inUse(),
        run: closing(store, () => merge(store, worktree, request, () => new MergePreview(store, worktree))),
      },
      { keys: ['n'], label: '', run: () => store.dialogs.close() },
      { keys: ['s'], label: 'squash', run: toggle('squash') },
      rebase,
      {
        keys: ['e'],
        label: '',
        obstacle: request.rebase ? 'A rebase keeps the messages that the commits have.' : undefined,
        run: () =>
          this.#ask(
            'Message of the merge',
            new TextField('Message', { value: request.message, multiline: true }),
            'message',
          ),
      },
      { keys: ['w'], label: 'keep', run: toggle('keep') },
      ...(request.commit
        ? [{ keys: ['c'], label: 'message', run: () => this.#ask('Commit message', message, 'commit') }]
        : []),
      target,
    ];
  }

  /** A dry run does not mind a lock, but committing and removing do. */
  #inUse(): string | undefined {
    const { commit, keep } = this.#request;
    const lock = this.#store.statuses.of(this.#worktree.id)?.lock;
    if (!lock || (keep && !commit)) return undefined;
    const why = lock.kind === 'run' ? 'An agent or shell is at work in it' : 'It is locked';
    return `${why}, so ${commit ? 'nothing can be committed yet' : 'it can be merged only if kept (w)'}.`;
  }

  async #dryRun(changes: MergeRequest): Promise<void> {
    const { id, name } = this.#worktree;
    const request = { ...this.#request, ...changes };
    this.#request = request;
    this.#result = this.#refusal = undefined;
    const warnings: string[] = [];
    this.#warnings = warnings;
    const onNotice = ({ kind, text }: Notice) =>
      (kind === 'warning' || kind === 'info') && warnings.push(text);
    const answer = await this.#store.client
      .call('worktrees.merge', { ...request, id, dryRun: true }, { onNotice })
      .catch(describeError);
    if (this.#request !== request) return;
    if ('outcome' in answer) this.#result = answer;
    else if (answer.code !== 'uncommitted' || request.commit) this.#refusal = answer;
    else {
      this.#uncommitted = answer.message;
      const card = this.#store.lists.cards.find(({ worktreeId }) => worktreeId === id);
      return this.#dryRun({
        commit: card?.title ?? this.#store.lists.sessionIn(id)?.label ?? `Finish ${name}`,
      });
    }
    this.#store.redraw.soon();
  }

  #askForTarget(): void {
    let names: string[] = [];
    // Without the list, a branch can still be typed in.
    this.#store.client.call('worktrees.branches', { repoRoot: this.#worktree.repoRoot }).then(
      ({ branches }) => {
        names = branches
          .filter(({ kind, name }) => kind === 'local' && name !== this.#worktree.branch)
          .map(({ name }) => name);
        this.#store.redraw.soon();
      },
      () => {},
    );
    const picker = new Picker('Branch', () => names.map((value) => ({ value })), {
      value: this.#result?.into,
      free: true,
    });
    this.#ask('Merge into', picker, 'into');
  }

  /** Asks for one option, then comes back with a new dry run. */
  #ask(title: string, field: Field, option: 'commit' | 'into' | 'message'): void {
    const { dialogs } = this.#store;
    const accept = () => {
      field.takeChoice();
      dialogs.open(this);
      if (field.value || option === 'message') void this.#dryRun({ [option]: field.value || undefined });
    };
    dialogs.open({
      render: () => <FieldBox title={title} field={field} />,
      type: (key) => field.press(key),
      choices: () => [
        { keys: ['enter'], label: 'accept', run: accept },
        { keys: ['esc'], label: 'back', run: () => dialogs.open(this) },
      ],
    });
  }
}
