import { OutputPane } from '../../../components/output-pane.tsx';
import { type Frame, Pane } from '../../../components/pane.tsx';
import type { Task } from '../../../data/tasks.ts';
import { useKeyOf } from '../../../hooks/use-store.ts';
import { paragraph } from '../../../text/wrap.ts';

export function AgentTab({ task: { session }, ...frame }: Frame & { task: Task }) {
  const advice = `No agent has worked here. Press ${useKeyOf('agent')} to start one.`;
  if (session) return <OutputPane {...frame} session={session} />;
  return <Pane {...frame} subject="no agent" lines={paragraph(advice, frame.width, 'faint')} />;
}
