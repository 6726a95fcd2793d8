import type { CallOptions } from '../../api/client.ts';
import type { Params } from '../../api/methods.ts';
import { describeError, type ErrorReport } from '../../model/errors.ts';
import type { Notice } from '../../model/events.ts';
import type { MergeResult } from '../../model/merge.ts';
import { count, harmlessOutput } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { closing } from '../dialogs/confirm.ts';
import { type Field, Picker, TextField } from '../dialogs/fields.ts';
import { report } from '../dialogs/report.ts';
import type { Choice, Dialog } from '../state/dialogs.ts';
import { accent, faint, type Line } from '../text/line.ts';
import { bullet } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';
import { arriveAtSession } from './jump.ts';

type Request = Omit<Params<'worktrees.merge'>, 'id' | 'dryRun'>;

/** Shows the dry run, and merges only on `y`. */
export function previewMerge(ui: Ui, worktree: WorktreeRecord): void {
  ui.dialogs.open(new MergePreview(ui, worktree));
}

class MergePreview implements Dialog {
  readonly #ui: Ui;
  readonly #worktree: WorktreeRecord;
  #request: Request = {};
  #result: MergeResult | undefined;
  #refusal: ErrorReport | undefined;
  /** What the dry run said of the uncommitted work that is now to be committed first. */
  #uncommitted: string | undefined;
  #warnings: string[] = [];

  constructor(ui: Ui, worktree: WorktreeRecord) {
    this.#ui = ui;
    this.#worktree = worktree;
    void this.#rehearse({});
  }

  get title(): string {
    const into = this.#result?.into ?? this.#request.into;
    return `Merge ${this.#worktree.name}${into ? ` into ${into}` : ''}`;
  }

  body(width: number): Line[] {
    if (this.#refusal)
      return bullet('✗', this.#refusal.message.replace('with --into', 'with t'), width, 'bad');
    if (!this.#result) return [faint('Trying the merge, without changing anything…')];
    const { outcome, into, files = [], conflicts = [] } = this.#result;
    if (outcome === 'nothing-to-merge')
      return bullet('○', `There is nothing to merge: ${into} has all of this worktree's own work.`, width);
    const verdict =
      outcome === 'conflicts'
        ? bullet('✗', `It conflicts with ${into} in ${count(conflicts.length, 'file')}:`, width, 'bad')
        : bullet(
            '✓',
            `It merges cleanly, and changes ${count(files.length, 'file')} on ${into}:`,
            width,
            'good',
          );
    const warning = [this.#inUse(), this.#uncommitted, ...new Set(this.#warnings)].flatMap((text) =>
      text ? bullet('!', text, width, 'warning') : [],
    );
    return [...warning, ...verdict, ...[...conflicts, ...files].map((path) => `    ${path}`)];
  }

  foot(): Line[] {
    if (this.#result?.outcome !== 'would-merge') return [];
    const { squash, keep, commit } = this.#request;
    return [
      ...(commit ? [[accent('c'), ` commit it first as "${commit}"`]] : []),
      [accent('s'), ` [${squash ? 'x' : ' '}] squash into one commit`],
      [accent('w'), ` [${keep ? 'x' : ' '}] keep the worktree afterwards`],
    ];
  }

  choices(): Choice[] {
    const [ui, worktree, request, result] = [this.#ui, this.#worktree, this.#request, this.#result];
    const toggle = (option: 'squash' | 'keep') => () => {
      this.#request = { ...request, [option]: !request[option] };
    };
    const target = { keys: ['t'], label: 'target', run: () => this.#askForTarget() };
    if (result?.outcome === 'conflicts') {
      const obstacle = ui.client.obstacle('worktrees.handOver');
      const run = closing(ui, () => handToAgent(ui, worktree, result));
      return [{ keys: ['a'], label: 'hand this conflict to the agent', obstacle, run }, target];
    }
    if (result?.outcome !== 'would-merge') return [target];
    const message = new TextField('Message', { value: request.commit, multiline: true });
    return [
      {
        keys: ['y'],
        label: request.commit ? 'commit and merge' : 'merge',
        obstacle: this.#inUse(),
        run: closing(ui, () => merge(ui, worktree, request)),
      },
      { keys: ['n'], label: '', run: () => ui.dialogs.close() },
      { keys: ['s'], label: 'squash', run: toggle('squash') },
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
    const lock = this.#ui.statuses.of(this.#worktree.id)?.lock;
    if (!lock || (keep && !commit)) return undefined;
    const why = lock.kind === 'run' ? 'An agent or shell is at work in it' : 'It is locked';
    return `${why}, so ${commit ? 'nothing can be committed yet' : 'it can be merged only if kept (w)'}.`;
  }

  async #rehearse(changes: Request): Promise<void> {
    const { id, name } = this.#worktree;
    const request = { ...this.#request, ...changes };
    this.#request = request;
    this.#result = this.#refusal = undefined;
    const warnings: string[] = [];
    this.#warnings = warnings;
    const onNotice = ({ kind, text }: Notice) =>
      (kind === 'warning' || kind === 'info') && warnings.push(text);
    const answer = await this.#ui.client
      .call('worktrees.merge', { ...request, id, dryRun: true }, { onNotice })
      .catch(describeError);
    if (this.#request !== request) return;
    if ('outcome' in answer) this.#result = answer;
    else if (answer.code !== 'uncommitted' || request.commit) this.#refusal = answer;
    else {
      this.#uncommitted = answer.message;
      const card = this.#ui.lists.cards.find(({ worktreeId }) => worktreeId === id);
      return this.#rehearse({
        commit: card?.title ?? this.#ui.lists.sessionIn(id)?.label ?? `Finish ${name}`,
      });
    }
    this.#ui.redraw.soon();
  }

  #askForTarget(): void {
    let names: string[] = [];
    // Without the list, a branch can still be typed in.
    this.#ui.client.call('worktrees.branches', { repoRoot: this.#worktree.repoRoot }).then(
      ({ branches }) => {
        names = branches
          .filter(({ kind, name }) => kind === 'local' && name !== this.#worktree.branch)
          .map(({ name }) => name);
        this.#ui.redraw.soon();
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
  #ask(title: string, field: Field, option: 'commit' | 'into'): void {
    const { dialogs } = this.#ui;
    const accept = () => {
      field.settle();
      dialogs.open(this);
      if (field.value) void this.#rehearse({ [option]: field.value });
    };
    dialogs.open({
      title,
      body: (width, height) => field.lines(width, Math.min(8, height), true),
      type: (key) => field.press(key),
      choices: () => [
        { keys: ['enter'], label: 'accept', run: accept },
        { keys: ['esc'], label: 'back', run: () => dialogs.open(this) },
      ],
    });
  }
}

function merge(ui: Ui, worktree: WorktreeRecord, request: Request): Promise<void> {
  const { id, name } = worktree;
  const land = async (options: CallOptions) => {
    const {
      outcome,
      into,
      checkOutput = '',
    } = await ui.client.call('worktrees.merge', { ...request, id }, options);
    if (outcome === 'merged') {
      ui.undoable = { what: 'merge', worktrees: [worktree] };
      return `Merged ${name} into ${into}; u to undo.`;
    }
    // Otherwise the target has moved since the dry run, and a new one shows how things stand.
    const failedCheck = report(`The check failed, so ${name} was not merged`, harmlessOutput(checkOutput));
    ui.dialogs.queue(
      outcome === 'check-failed' ? { ...failedCheck, opensAtEnd: true } : new MergePreview(ui, worktree),
    );
    return undefined;
  };
  return ui.work(`Merging ${name}`, land, { isUndoable: true });
}

function handToAgent(
  ui: Ui,
  { id, name }: WorktreeRecord,
  { into, conflicts = [] }: MergeResult,
): Promise<void> {
  const from = ui.view.screen;
  return ui.work(`Handing ${name} to its agent`, async (options) => {
    const { key } = await ui.client.call('worktrees.handOver', { id, into, files: conflicts }, options);
    await arriveAtSession(ui, key, from);
    return `The agent is resolving the conflict. Merge ${name} again when it has finished.`;
  });
}
