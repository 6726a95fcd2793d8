import { useEffect, useMemo, useRef, useState } from 'react';
import type { SessionRow } from '../../model/session.ts';
import { useAnswer } from '../data/use-answer.ts';
import { hasFailed, isBusy } from '../state/rows.ts';
import { faint } from '../text/line.ts';
import { transcriptLines } from '../text/transcript.ts';
import type { Ui } from '../ui.ts';
import { awaited, type Frame, Pane } from './pane.tsx';

const MAX_BYTES = 192 * 1024;
const LOOK_MS = 150;
/** A turn in another process sends us no events, so every so many looks we read it anyway. */
const POLL_EVERY = 6;
/** Passing over a row is not reading it. */
const READ_MS = 700;

/** The end of a session's transcript, live. It holds still while the reader has scrolled back. */
export function OutputPane({ session, ...frame }: Frame & { session: SessionRow }) {
  const { ui, width } = frame;
  // A failure is seen only by someone who is there, and has done more than move the cursor.
  const isNoticed = !hasFailed(session) || ui.view.noticed.has(session.key);
  useMarkSeen(
    ui,
    session.unseen && isNoticed && !ui.dialogs.current && !ui.isVisiting ? session.key : undefined,
  );
  const subject = `output ${session.key}`;
  const latest = `${session.updatedAt} ${session.state} ${usePulse(ui, session)}`;
  const revision = useRef(latest);
  if (!ui.view.detail.isHeldBack(subject)) revision.current = latest;
  const answer = useAnswer(
    ui,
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
function usePulse({ client }: Ui, session: SessionRow): number {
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

function useMarkSeen({ client, view }: Ui, key: string | undefined): void {
  const isAllowed = !client.obstacle('sessions.seen');
  useEffect(() => {
    if (!key || !isAllowed) return;
    const timer = setTimeout(() => {
      view.justSeen.add(key);
      // If this fails, the session only stays marked as new.
      client.call('sessions.seen', { key }).catch(() => {});
    }, READ_MS);
    return () => clearTimeout(timer);
  }, [client, view, key, isAllowed]);
}
