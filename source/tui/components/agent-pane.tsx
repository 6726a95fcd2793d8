import { useMemo } from 'react';
import type { SessionRow } from '../../model/session.ts';
import { useScreen } from '../hooks/use-screen.ts';
import { faint } from '../text/line.ts';
import { screenLines } from '../text/screen.ts';
import { OutputPane } from './output-pane.tsx';
import { awaited, type Frame, Pane } from './pane.tsx';

type Props = Frame & { session: SessionRow };

/** What an agent is doing: its screen if it is live, else its transcript. */
export function AgentPane(props: Props) {
  return props.session.mode === 'terminal' ? <ScreenPane {...props} /> : <OutputPane {...props} />;
}

function ScreenPane({ session, ...frame }: Props) {
  const { width } = frame;
  const answer = useScreen(session);
  const rows = answer.value?.styled;
  // An agent last seen in this very window is wider than the pane by just the padding.
  const overhang = answer.value?.cols === width + 2 ? 1 : 0;
  const room = width + 2 * overhang;
  const lines = useMemo(() => rows && screenLines(rows, room), [rows, room]);
  const shown = lines?.length === 0 ? [faint('Its screen is blank.')] : (lines ?? awaited(answer, width));
  return <Pane {...frame} subject={`screen ${session.key}`} lines={shown} overhang={overhang} follows />;
}
