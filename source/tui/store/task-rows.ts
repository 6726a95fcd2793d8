import { repositoryName } from '../../model/status-text.ts';
import type { OwnerKind } from '../../model/worktree.ts';
import { repositoryOf, type Task, tasksOf } from '../data/tasks.ts';
import { remembered } from './remembered.ts';
import { partOf, rowList } from './row-list.ts';
import type { Store } from './store.ts';
import { TaskOrder } from './task-order.ts';

export type Group = { id: string; title: string; tasks: Task[] };

const SCREEN = 'Worktrees';
const OWNERS: Record<OwnerKind, string> = { session: 'Session', workboard: 'Workboard', manual: 'Manual' };
const newOrder = () => new TaskOrder();

const isHeld = ({ view, dialogs }: Store) =>
  view.isInHand || view.marked.size > 0 || dialogs.current !== undefined;

const arranged = remembered(
  (store) => {
    const { lists, view } = store;
    return [
      lists.worktrees,
      lists.sessions,
      lists.cards,
      view.filter.text,
      view.groupBy,
      view.kept,
      isHeld(store),
    ];
  },
  (store) => {
    const groups = (store.view.groupBy === 'owner' ? byOwner : byRepository)(matchingTasks(store));
    return { groups, rows: groups.flatMap(({ tasks }) => tasks) };
  },
);

export const taskGroups = (store: Store) => arranged(store).groups;

export const taskRows = rowList<Task>({
  screen: SCREEN,
  noun: 'task',
  idOf: ({ id }) => id,
  rows: (store) => arranged(store).rows,
});

/** The same list, for an action that needs the selected task's worktree, or its session. */
export const worktreeRows = partOf(taskRows, ({ worktree }) => worktree, 'It has no worktree.');
export const sessionRows = partOf(taskRows, ({ session }) => session, 'No agent has worked on it.');

function matchingTasks(store: Store): readonly Task[] {
  const { lists, view } = store;
  const selectedId = view.cursor(SCREEN).id;
  const all = tasksOf(lists, ({ key }) => view.kept.includes(key));
  const sorted = store.stateOf(newOrder).sort(all, isHeld(store), selectedId);
  return view.matching(sorted, (task) => [
    task.name,
    repositoryName(repositoryOf(task) ?? ''),
    ownerOf(task),
    task.worktree?.branch,
    task.worktree && lists.purposeOf(task.worktree),
    task.session?.label,
    task.session?.agentId,
    task.session?.state,
  ]);
}

const ownerOf = ({ worktree, session }: Task): OwnerKind =>
  worktree?.ownerKind ?? (session?.cardId ? 'workboard' : 'session');

function byOwner(tasks: readonly Task[]): Group[] {
  return Object.entries(OWNERS)
    .map(([id, title]) => ({ id, title, tasks: tasks.filter((task) => ownerOf(task) === id) }))
    .filter((group) => group.tasks.length > 0);
}

function byRepository(tasks: readonly Task[]): Group[] {
  const roots = [...new Set(tasks.map(repositoryOf))];
  const titleOf = (root: string | undefined) => {
    if (!root) return 'No worktree';
    const hasNamesake = roots.some(
      (other) => other && other !== root && repositoryName(other) === repositoryName(root),
    );
    return hasNamesake ? root : repositoryName(root);
  };
  return roots
    .map((root) => ({
      id: root ?? '',
      title: titleOf(root),
      tasks: tasks.filter((task) => repositoryOf(task) === root),
    }))
    .sort((a, b) => Number(!a.id) - Number(!b.id) || a.title.localeCompare(b.title));
}
