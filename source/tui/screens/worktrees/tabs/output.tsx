import { OutputPane } from '../../../components/output-pane.tsx';
import { Pane } from '../../../components/pane.tsx';
import { useLists } from '../../../hooks/use-store.ts';
import { paragraph } from '../../../text/wrap.ts';
import type { TabProps } from './index.ts';

const ADVICE = 'No agent has taken a turn here. Press a to work with one yourself.';

export function OutputTab({ worktree, ...frame }: TabProps) {
  const session = useLists().sessionIn(worktree.id);
  if (session) return <OutputPane {...frame} session={session} />;
  return <Pane {...frame} subject="no output" lines={paragraph(ADVICE, frame.width, 'faint')} />;
}
