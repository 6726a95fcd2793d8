import { DiffPane } from '../../../components/diff-pane.tsx';
import { useKeyOf } from '../../../hooks/use-store.ts';
import type { TabProps } from './index.ts';

export function DiffTab({ worktree, ...frame }: TabProps) {
  return <DiffPane {...frame} id={worktree.id} hint={` · ${useKeyOf('review')} reviews`} />;
}
