import type { WorktreeRecord } from '../../model/worktree.ts';
import type { CustomAction } from '../../store/ui-config.ts';
import type { Action } from '../keymap/action.ts';
import type { Store } from '../store/store.ts';
import { worktreeRows } from '../store/task-rows.ts';
import { handOver } from './hand-over.ts';
import { onOne } from './marks.ts';

const INTERRUPTED = 130;

/** An entry of `[[actions]]`. The keymap gives it its keys. */
export const customAction = ({ name, command, pause }: CustomAction): Action =>
  onOne(worktreeRows, {
    name,
    keys: [],
    help: `Run ${command}`,
    needs: 'worktrees.enter',
    run: async (store, worktree) =>
      handOver(store, worktree, {
        name: `action "${name}"`,
        command: ['/bin/sh', '-c', command],
        pausesAfter: (code) => code !== null && code !== INTERRUPTED && (pause === true || code !== 0),
        env: await factsOf(store, worktree),
      }),
  });

/** They travel as variables and never in the command's text, so a name cannot be taken for code. */
async function factsOf({ statuses, lists }: Store, { id, name, branch, baseRef }: WorktreeRecord) {
  const status = statuses.of(id) ?? (await statuses.readNow(id));
  return {
    COPPICE_ID: id,
    COPPICE_NAME: name,
    COPPICE_BRANCH: branch,
    COPPICE_BASE: baseRef,
    COPPICE_TARGET: status?.target ?? '',
    COPPICE_SESSION: lists.sessionIn(id)?.key ?? '',
  };
}
