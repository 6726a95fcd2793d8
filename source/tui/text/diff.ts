import type { Diff } from '../../model/history.ts';
import { count } from '../../model/text.ts';
import type { Tone } from '../theme.ts';
import { faint, type Line, strong, toned } from './line.ts';

const TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'accent', '\\': 'faint' };
const CHANGE_MARKS = {
  added: toned('good', 'A '),
  modified: toned('warning', 'M '),
  deleted: toned('bad', 'D '),
};
const FILE_START = 'diff --git ';
const NOISE = /^(index |--- |\+\+\+ |(new|deleted) file mode 100644)/;

/** The changed files, then the patch. `stops` are the rows at which files begin. */
export function diffLines({ files, patch, truncated }: Diff): { lines: Line[]; stops: number[] } {
  if (files.length === 0) return { lines: [faint('No changes since its base.')], stops: [] };
  const lines: Line[] =
    files.length > 1
      ? [faint(count(files.length, 'file')), ...files.map(({ path, change }) => [CHANGE_MARKS[change], path])]
      : [];
  const stops: number[] = [];
  let inHeader = false;
  for (const text of patch.trimEnd().split(/\r?\n/)) {
    if (text.startsWith(FILE_START)) {
      inHeader = true;
      if (lines.length > 0) lines.push('');
      stops.push(lines.length);
      lines.push(strong(fileName(text.slice(FILE_START.length))));
      continue;
    }
    inHeader &&= !text.startsWith('@@');
    if (!inHeader) lines.push(toned(TONES[text.charAt(0)], text));
    else if (!NOISE.test(text)) lines.push(faint(text));
  }
  if (truncated) lines.push('', toned('warning', 'The rest is too large to show.'));
  return { lines, stops };
}

/** "a/x b/x" is x. A rename or a quoted name stays as git wrote it. */
function fileName(pair: string): string {
  const name = pair.slice(2, (pair.length - 1) / 2);
  return pair === `a/${name} b/${name}` ? name : pair;
}
