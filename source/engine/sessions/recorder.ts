import type { ChatContent } from '../../model/events.ts';
import type { Session, TranscriptItem } from '../../model/session.ts';
import { Transcript } from '../../store/transcript.ts';
import type { Context } from '../core/context.ts';
import { TranscriptWriter } from './transcript-writer.ts';

const FLUSH_MS = 40;
const PIECE = 64 * 1024;
/** Past this much in one turn, only the newest piece of each interval is kept. */
const UNABRIDGED = 8 * 1024 * 1024;

/** Carries one turn's text to its transcript and to subscribers, in bounded memory at any rate of output. */
export class Recorder {
  readonly #context: Context;
  readonly #session: Session;
  readonly #runId: string;
  readonly #writer: TranscriptWriter;
  #pending: { role: TranscriptItem['role']; text: string; skipped: number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #recorded = 0;
  #seq = 0;

  constructor(context: Context, session: Session, runId: string) {
    this.#context = context;
    this.#session = session;
    this.#runId = runId;
    this.#writer = new TranscriptWriter(new Transcript(context.layout, session.sessionId));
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

  /** Makes the transcript whole, which must be so before anyone is told that the turn has ended. */
  save(): void {
    this.#flush();
    const trouble = this.#writer.end();
    if (trouble) this.#context.notify('warning', `The end of this turn is not in its transcript: ${trouble}`);
  }

  end(ending: Exclude<ChatContent, { state: 'delta' }>): void {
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
    this.#writer.write({ at: this.#context.host.now(), runId: this.#runId, role, text });
    // A client takes a delta for the agent's answer, which the prompt is not.
    if (role !== 'user') this.#broadcast({ state: 'delta', deltaText: text, message: { role } });
  }

  #broadcast(content: ChatContent): void {
    const { id: sessionKey, agentId } = this.#session;
    this.#context.broadcast({
      event: 'chat',
      payload: { runId: this.#runId, sessionKey, agentId, seq: this.#seq++, ...content },
    });
  }
}
