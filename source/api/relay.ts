import type { Broadcast, ChatContent } from '../model/events.ts';
import type { Session } from '../model/session.ts';
import type { Layout } from '../store/layout.ts';
import { Transcript } from '../store/transcript.ts';

const POLL_MS = 200;

type Followed = { session: Session; transcript: Transcript; position: number; seq: number };

/** Sends `chat` events for the turns that other processes run, such as a `coppice run`, from their transcripts. */
export class ChatRelay {
  readonly #layout: Layout;
  readonly #ownRuns: ReadonlySet<string>;
  readonly #broadcast: (broadcast: Broadcast) => void;
  readonly #followed = new Map<string, Followed>();
  #timer: NodeJS.Timeout | undefined;

  constructor(layout: Layout, ownRuns: ReadonlySet<string>, broadcast: (broadcast: Broadcast) => void) {
    this.#layout = layout;
    this.#ownRuns = ownRuns;
    this.#broadcast = broadcast;
  }

  /** Takes the sessions as they now are. */
  follow(sessions: readonly Session[]): void {
    for (const [runId, followed] of this.#followed) {
      const now = sessions.find(({ id }) => id === followed.session.id);
      if (now?.state === 'running' && now.runId === runId) continue;
      this.#sendNews(runId, followed);
      this.#send(runId, followed, endingOf(now));
      this.#followed.delete(runId);
    }
    for (const session of sessions) {
      const { state, runId } = session;
      if (state !== 'running' || !runId || this.#ownRuns.has(runId) || this.#followed.has(runId)) continue;
      const transcript = new Transcript(this.#layout, session.sessionId);
      this.#followed.set(runId, { session, transcript, position: transcript.size, seq: 0 });
    }
    if (this.#followed.size === 0) this.stop();
    else this.#timer ??= setInterval(() => this.#poll(), POLL_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #poll(): void {
    for (const [runId, followed] of this.#followed) this.#sendNews(runId, followed);
  }

  #sendNews(runId: string, followed: Followed): void {
    const { items, position } = followed.transcript.since(followed.position);
    followed.position = position;
    for (const { role, text, ...item } of items) {
      if (item.runId === runId && role !== 'user')
        this.#send(runId, followed, { state: 'delta', deltaText: text, message: { role } });
    }
  }

  #send(runId: string, followed: Followed, content: ChatContent): void {
    const { id: sessionKey, agentId } = followed.session;
    this.#broadcast({
      event: 'chat',
      payload: { runId, sessionKey, agentId, seq: followed.seq++, ...content },
    });
  }
}

function endingOf(session: Session | undefined): ChatContent {
  if (session?.state === 'idle' || session?.state === 'running') return { state: 'final' };
  return { state: session?.state === 'failed' ? 'error' : 'aborted', errorMessage: session?.reason };
}
