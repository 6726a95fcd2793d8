import type { ComponentType } from 'react';
import type { WorktreeRecord } from '../../../../model/worktree.ts';
import type { Frame } from '../../../components/pane.tsx';
import { CommitsTab } from './commits.tsx';
import { DiffTab } from './diff.tsx';
import { InfoTab } from './info.tsx';
import { OutputTab } from './output.tsx';

export type TabProps = Frame & { worktree: WorktreeRecord };

/** The tabs of a worktree's detail, in order. */
export const TABS: { title: string; Component: ComponentType<TabProps> }[] = [
  { title: 'Diff', Component: DiffTab },
  { title: 'Commits', Component: CommitsTab },
  { title: 'Output', Component: OutputTab },
  { title: 'Info', Component: InfoTab },
];
