import type { TranscriptItem } from '../../model/session.ts';
import { printableOutput } from '../../model/text.ts';
import type { Tone } from '../theme.ts';
import type { Line } from './line.ts';
import { bullet } from './wrap.ts';

/** Only we write in the margin, so an agent's text cannot pass for anyone else's. */
const VOICES: Record<TranscriptItem['role'], [mark: string, tone?: Tone]> = {
  user: ['❯', 'accent'],
  agent: [' '],
  tool: ['→', 'faint'],
  system: ['·', 'warning'],
};

export function transcriptLines(items: readonly TranscriptItem[], width: number): Line[] {
  const speeches: TranscriptItem[] = [];
  for (const item of items) {
    const last = speeches.at(-1);
    if (last?.role === item.role && last.runId === item.runId) last.text += item.text;
    else speeches.push({ ...item });
  }
  return speeches.flatMap(({ role, text }, index) => {
    const [mark, tone] = VOICES[role];
    const safe = printableOutput(text).trimEnd();
    // Each tool call is a line.
    const rows = (role === 'tool' ? safe.split('\n') : [safe]).flatMap((part) =>
      bullet(mark, part, width, tone),
    );
    return role === 'user' && index > 0 ? ['', ...rows] : rows;
  });
}
