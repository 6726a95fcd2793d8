import type { Session } from '../../model/session.ts';
import { Transcript } from '../../store/transcript.ts';
import type { Context } from '../core/context.ts';

const MAX_MESSAGE = 1500;
const MAX_RECENT = 20;

/** The first prompt and the latest messages, for an agent that has lost its conversation. */
export function summarise({ layout }: Context, { sessionId }: Session, currentRunId: string): string {
  const messages = new Map<string, { role: string; text: string }>();
  for (const { runId, role, text } of new Transcript(layout, sessionId).read().items) {
    if (runId === currentRunId || (role !== 'user' && role !== 'agent')) continue;
    const key = `${runId} ${role}`;
    messages.set(key, { role, text: shorten((messages.get(key)?.text ?? '') + text) });
  }
  const lines = [...messages.values()].map(({ role, text }) => `${role}: ${text.trim()}`);
  const skipped = lines.length - 1 - MAX_RECENT;
  if (skipped > 0) lines.splice(1, skipped, `[${skipped} messages are left out]`);
  return lines.join('\n\n');
}

const shorten = (text: string) =>
  text.length <= MAX_MESSAGE ? text : `${text.slice(0, MAX_MESSAGE / 2)} […] ${text.slice(-MAX_MESSAGE / 2)}`;
