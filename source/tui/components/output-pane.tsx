import { useEffect, useMemo, useRef, useState } from 'react';
import type { SessionRow } from '../../model/session.ts';
import { hasFailed, isBusy } from '../data/sessions.ts';
import { useAnswer } from '../hooks/use-answer.ts';
import { useClient, useDialog, useView } from '../hooks/use-store.ts';
import { faint } from '../text/line.ts';
import { transcriptLines } from '../text/transcript.ts';
import { awaited, type Frame, Pane } from './pane.tsx';

const MAX_BYTES = 192 * 1024;
const LOOK_MS = 150;
/** A turn in another process sends us no events, so every so many looks we read it anyway. */
const POLL_EVERY = 6;
/** Passing over a row is not reading it. */
const READ_MS = 700;

/** The end of a session's transcript, live. It holds still while the reader has scrolled back. */
export function OutputPane({ session, ...frame }: Frame & { session: SessionRow }) {
  const { width } = frame;
  const view = useView();
  const dialog = useDialog();
  // A failure is seen only by someone who is there, and has done more than move the cursor.
  const isNoticed = !hasFailed(session) || view.noticed.has(session.key);
  useMarkSeen(session.unseen && isNoticed && !dialog && !view.isHandedOver ? session.key : undefined);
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

function useMarkSeen(key: string | undefined): void {
  const client = useClient();
  const view = useView();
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
