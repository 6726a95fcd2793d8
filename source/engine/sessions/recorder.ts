import type { ChatEvent } from '../../model/events.ts';
import type { Session, TranscriptItem } from '../../model/session.ts';
import { transcriptOf } from '../../store/transcript.ts';
import type { Context } from '../context.ts';

const FLUSH_MS = 40;
const PIECE = 64 * 1024;
/** Past this much in one turn, only the newest piece of each interval is kept. */
const UNABRIDGED = 8 * 1024 * 1024;

type Ending = { state: 'final' } | { state: 'aborted' | 'error'; errorMessage?: string };

/** Carries one turn's text to its transcript and to subscribers, in bounded memory at any rate of output. */
export class Recorder {
  readonly #context: Context;
  readonly #session: Session;
  readonly #runId: string;
  #pending: { role: TranscriptItem['role']; text: string; skipped: number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #recorded = 0;
  #seq = 0;

  constructor(context: Context, session: Session, runId: string) {
    this.#context = context;
    this.#session = session;
    this.#runId = runId;
  }

  add(role: TranscriptItem['role'], text: string): void {
    if (this.#pending?.role !== role) this.#flush();
    this.#pending ??= { role, text: '', skipped: 0 };
    const pending = this.#pending;
    pending.text += text;
    this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MS);
    if (pending.text.length <= PIECE) return;
    if (this.#recorded < UNABRIDGED) {
      this.#flush();
    } else {
      pending.skipped += pending.text.length - PIECE;
      pending.text = pending.text.slice(-PIECE);
    }
  }

  end(ending: Ending): void {
    this.#flush();
    this.#broadcast(ending);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    const pending = this.#pending;
    this.#timer = this.#pending = undefined;
    if (!pending) return;
    const { role, skipped } = pending;
    const text = skipped > 0 ? `\n[${skipped} characters left out]\n${pending.text}` : pending.text;
    this.#recorded += text.length;
    try {
      transcriptOf(this.#context.layout, this.#session.sessionId).append({
        at: this.#context.host.now(),
        runId: this.#runId,
        role,
        text,
      });
    } catch {
      // A full disk costs the transcript, not the turn.
    }
    // A client takes a delta for the agent's answer, which the prompt is not.
    if (role !== 'user') this.#broadcast({ state: 'delta', deltaText: text, message: { role } });
  }

  #broadcast(
    content:
      | Ending
      | Omit<Extract<ChatEvent, { state: 'delta' }>, 'runId' | 'sessionKey' | 'agentId' | 'seq'>,
  ): void {
    const { id: sessionKey, agentId } = this.#session;
    this.#context.broadcast({
      event: 'chat',
      payload: { runId: this.#runId, sessionKey, agentId, seq: this.#seq++, ...content },
    });
  }
}
