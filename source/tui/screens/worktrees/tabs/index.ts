import type { ComponentType } from 'react';
import type { WorktreeRecord } from '../../../../model/worktree.ts';
import type { Frame } from '../../../components/pane.tsx';
import type { Task } from '../../../data/tasks.ts';
import type { Store } from '../../../store/store.ts';
import { CommitsTab } from './commits.tsx';
import { DiffTab } from './diff.tsx';
import { InfoTab } from './info.tsx';
import { TurnsTab } from './turns.tsx';

export type TabProps = Frame & { worktree: WorktreeRecord };

/** The tabs about a task's worktree, in order. They follow the Agent tab. */
export const TABS: { title: string; Component: ComponentType<TabProps> }[] = [
  { title: 'Diff', Component: DiffTab },
  { title: 'Turns', Component: TurnsTab },
  { title: 'Commits', Component: CommitsTab },
  { title: 'Info', Component: InfoTab },
];

/** The tabs that a task has, and the one on show: the one last chosen, else its first. */
export function tabsOf({ view }: Store, { session, worktree }: Task) {
  const titles = [...(session ? ['Agent'] : []), ...(worktree ? TABS.map(({ title }) => title) : [])];
  return { titles, current: titles.find((title) => title === view.tab) ?? titles[0] };
}
