import { count } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { confirm } from '../dialogs/confirm/index.tsx';
import { report } from '../dialogs/report/index.tsx';
import type { Store } from '../store/store.ts';
import { shortPath } from '../text/path.ts';
import { handToAgent } from './merge.ts';
import { runJob } from './run-job.ts';

const listed = (paths: string[]) => paths.map((path) => `  ${path}`).join('\n');

export function sync(store: Store, worktree: WorktreeRecord, way?: 'rebase' | 'merge'): Promise<void> {
  const { id, name } = worktree;
  return runJob(
    store,
    `Syncing ${name}`,
    async (options) => {
      const {
        outcome,
        onto,
        by,
        conflicts = [],
      } = await store.client.call('worktrees.sync', { id, by: way }, options);
      if (outcome === 'up-to-date') return `${name} is up to date with ${onto}.`;
      if (outcome === 'updated') {
        store.jobs.undoable = { what: 'sync', worktrees: [worktree] };
        return `Brought ${name} up to ${onto}, by ${by}; ${store.keymap.keyOf('undo')} to undo.`;
      }
      store.dialogs.queue(
        confirm(store, {
          title: `${name} conflicts with ${onto}`,
          text: `Nothing has changed. The conflict is in ${count(conflicts.length, 'file')}:\n${listed(conflicts)}`,
          keys: ['a'],
          verb: 'hand this conflict to the agent',
          obstacle: () => store.client.obstacle('worktrees.handOver'),
          onYes: () => handToAgent(store, worktree, { into: onto, conflicts }, ''),
        }),
      );
      return undefined;
    },
    { isUndoable: true },
  );
}

export function askToApply(store: Store, worktree: WorktreeRecord): void {
  const { id, name, repoRoot } = worktree;
  const apply = () =>
    runJob(
      store,
      `Applying ${name}`,
      async (options) => {
        const { outcome, path, conflicts = [] } = await store.client.call('worktrees.apply', { id }, options);
        const source = shortPath(path, store.host);
        if (outcome === 'nothing-to-apply') return `${name} has no work that ${source} lacks.`;
        if (outcome === 'applied') {
          store.jobs.undoable = { what: 'apply', worktrees: [worktree] };
          return `Applied ${name} to ${source}; ${store.keymap.keyOf('undo')} to undo.`;
        }
        const next = `Take back your own edits to those, or sync with ${store.keymap.keyOf('sync')} if they are committed.`;
        store.dialogs.queue(
          report(`${name} was not applied`, `It conflicts with ${source} in:\n${listed(conflicts)}\n${next}`),
        );
        return undefined;
      },
      { isUndoable: true },
    );
  const text = `Its work appears in ${shortPath(repoRoot, store.host)}, uncommitted, beside your own edits. The worktree stays.`;
  store.dialogs.open(
    confirm(store, { title: `Apply ${name} to your checkout?`, text, verb: 'apply', onYes: apply }),
  );
}

export function askToTrustCode(store: Store, { name, branch, repoRoot }: WorktreeRecord): void {
  const trust = () =>
    runJob(store, `Setting up ${name}`, async (options) => {
      await store.client.call('worktrees.open', { repoRoot, branch, name, trust: true }, options);
      return `${name} is trusted, and set up.`;
    });
  const text =
    "It gets your included files, such as .env, and the repository's scripts and hooks run in it. " +
    "They can run any of this stranger's code, as you. Read it first.";
  store.dialogs.open(
    confirm(store, { title: `Trust the code in ${name}?`, text, verb: 'trust', onYes: trust }),
  );
}
