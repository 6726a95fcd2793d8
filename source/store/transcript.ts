import type { TranscriptItem } from '../model/session.ts';
import { BoundedLog } from '../system/bounded-log.ts';
import type { Layout } from './layout.ts';

const MAX_BYTES = 4 * 1024 * 1024;

export function transcriptOf(layout: Layout, sessionId: string): BoundedLog<TranscriptItem> {
  return new BoundedLog(layout.transcripts(sessionId), MAX_BYTES);
}
