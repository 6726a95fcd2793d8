import { askToTrustCode } from '../../actions/branches.ts';
import { onOne } from '../../actions/marks.ts';
import { askToInit } from '../../dialogs/init/index.tsx';
import { showCommands, stopCommands } from '../../dialogs/start-command/index.tsx';
import { reviewScripts } from '../../dialogs/trust/index.tsx';
import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import { worktreeRows } from '../../store/task-rows.ts';

const repositoryOf = (store: Store) => worktreeRows.selected(store)?.repoRoot ?? store.host.cwd;

/** For the selected row's repository, else the one in which the UI was started. */
const onRepository = (
  action: Omit<Action, 'run'>,
  run: (store: Store, repoRoot: string) => unknown,
): Action => ({
  ...action,
  obstacle: (store) => (repositoryOf(store) ? undefined : 'Select a worktree of the repository.'),
  run: (store) => run(store, repositoryOf(store) ?? ''),
});

export const READY_ACTIONS: Action[] = [
  onOne(worktreeRows, {
    name: 'commands',
    keys: ['!'],
    help: "Start, look at or stop one of the repository's commands",
    needs: 'commands.start',
    run: showCommands,
  }),
  onOne(worktreeRows, {
    name: 'stop-commands',
    keys: ['Z'],
    help: 'Stop the commands that run in it',
    needs: 'commands.stop',
    run: (store, worktree) => stopCommands(store, worktree),
  }),
  onRepository(
    {
      name: 'init',
      keys: ['I'],
      help: "Make the repository's worktrees ready to run",
      needs: 'project.init',
    },
    askToInit,
  ),
  onRepository(
    {
      name: 'trust',
      keys: ['T'],
      help: "Trust a fork's code, or else read the repository's scripts and trust them",
      needs: 'scripts.trust',
    },
    trust,
  ),
];

function trust(store: Store, repoRoot: string) {
  const worktree = worktreeRows.selected(store);
  const isStrangers = worktree && store.statuses.of(worktree.id)?.untrusted;
  return isStrangers ? askToTrustCode(store, worktree) : reviewScripts(store, repoRoot);
}
