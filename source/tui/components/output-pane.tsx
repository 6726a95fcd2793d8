import { useEffect, useMemo, useRef, useState } from 'react';
import type { SessionRow } from '../../model/session.ts';
import { isBusy } from '../data/sessions.ts';
import { useAnswer } from '../hooks/use-answer.ts';
import { useClient, useView } from '../hooks/use-store.ts';
import { faint } from '../text/line.ts';
import { transcriptLines } from '../text/transcript.ts';
import { awaited, type Frame, Pane } from './pane.tsx';

const MAX_BYTES = 192 * 1024;
const LOOK_MS = 150;
/** A turn in another process sends us no events, so every so many looks we read it anyway. */
const POLL_EVERY = 6;

/** The end of a session's transcript, live. It holds still while the reader has scrolled back. */
export function OutputPane({ session, ...frame }: Frame & { session: SessionRow }) {
  const { width } = frame;
  const view = useView();
  const subject = `output ${session.key}`;
  const latest = `${session.updatedAt} ${session.state} ${usePulse(session)}`;
  const revision = useRef(latest);
  if (!view.detail.isHeldBack(subject)) revision.current = latest;
  const answer = useAnswer(
    'sessions.transcript',
    { key: session.key, maxBytes: MAX_BYTES },
    revision.current,
  );
  const lines = useMemo(
    () => answer.value && transcriptLines(answer.value.items, width),
    [answer.value, width],
  );
  const shown =
    lines?.length === 0 ? [faint('Nothing has been said yet.')] : (lines ?? awaited(answer, width));
  return <Pane {...frame} subject={subject} lines={shown} follows />;
}

/** Counts up whenever a running turn may have said more. */
function usePulse(session: SessionRow): number {
  const client = useClient();
  const [pulse, setPulse] = useState(0);
  const runningKey = isBusy(session) && session.key;
  useEffect(() => {
    if (!runningKey) return;
    let looksLeft = POLL_EVERY;
    const unsubscribe = client.subscribe((event) => {
      if (event.event === 'chat' && event.payload.sessionKey === runningKey) looksLeft = 0;
    });
    const timer = setInterval(() => {
      if (--looksLeft > 0) return;
      looksLeft = POLL_EVERY;
      setPulse((count) => count + 1);
    }, LOOK_MS);
    return () => {
      unsubscribe();
      clearInterval(timer);
    };
  }, [client, runningKey]);
  return pulse;
}
