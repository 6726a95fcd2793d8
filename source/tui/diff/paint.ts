import { fileAndLines } from '../../model/review.ts';
import { count } from '../../model/text.ts';
import { accent, faint, type Line, lineWidth, printable, type Span, strong, toned } from '../text/line.ts';
import { clip, skip, widthOf } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';
import { countsOf } from './describe.ts';
import type { FileView, Row } from './file-view.ts';
import { type Look, paintCode } from './paint-code.ts';

const MAX_COMMENT_LINES = 12;
const CHANGES = { added: 'new', deleted: 'deleted', renamed: 'renamed', modified: '' };

/** The screen's lines for one row. */
export function paint(row: Row, look: Look): Line[] {
  if (row.kind === 'code') return paintCode(row, look);
  const [first = [], ...rest] = paintWords(row, { ...look, width: look.width - 1 });
  return [[accent(look.mark ?? ' '), ...first], ...rest.map((line) => [' ', ...line])];
}

function paintWords(row: Exclude<Row, { kind: 'code' }>, look: Look): Span[][] {
  const { width, unfoldHint = '' } = look;
  const { diff } = row.file;
  const hint = look.mark ? unfoldHint : '';
  const indented = (text: string) => wrap(text, width - 2).slice(0, 4);
  switch (row.kind) {
    case 'header':
      return [header(row.file, look)];
    case 'fact':
      return indented(`${row.text}.`).map((text) => [
        '  ',
        toned(diff.conflicted ? 'warning' : undefined, text),
      ]);
    case 'fold': {
      const what = diff.generated ? 'A lockfile or generated file, folded' : 'Folded';
      const why =
        diff.withheld === 'unloaded' && !diff.generated ? 'More lines than are loaded at first' : what;
      return [[faint(`  ${why}.${unfoldHint}`)]];
    }
    case 'gap': {
      const heading = diff.hunks[row.hunk]?.heading ?? '';
      return [[accent(`  ··· ${count(row.length, 'line')}`), faint(hint || `  ${heading}`)]];
    }
    case 'comment':
      return comment(row, width);
  }
}

function header({ diff, isViewed, comments, place }: FileView, { width, mark }: Look): Span[] {
  const notes = [CHANGES[diff.change], comments.length > 0 && count(comments.length, 'comment')].filter(
    Boolean,
  );
  const facts = [
    ...countsOf(diff),
    faint(notes.map((note) => ` · ${note}`).join('')),
    toned('good', isViewed ? ' ✓ viewed' : ''),
    ' ',
  ];
  const name = endOf(diff.path, width - 5 - lineWidth(facts));
  const left = [faint('──'), mark ? toned('chosen', ` ${name} `) : strong(` ${name} `), ...facts];
  const room = Math.max(0, width - lineWidth(left));
  const end = place && room > place.length + 4 ? ` ${place} ─` : '';
  return [...left, faint(end.padStart(room, '─'))];
}

function comment({ comment, isInPlace }: Extract<Row, { kind: 'comment' }>, width: number): Span[][] {
  const { outdated, sentAt, code, endLine, onDeleted } = comment;
  const bar = toned(sentAt || outdated ? 'faint' : 'special', '    ┃ ');
  const place =
    !isInPlace || endLine
      ? fileAndLines({ ...comment, file: '' }).replace(':', endLine ? 'lines ' : 'line ')
      : '';
  const states = [place, onDeleted && 'deleted', outdated && 'outdated', sentAt ? 'sent' : 'not sent'];
  const text = wrap(comment.text.slice(0, width * MAX_COMMENT_LINES), width - 6);
  const lines = [
    faint(states.filter(Boolean).join(' · ')),
    ...(isInPlace ? [] : [faint(clip(printable(`> ${code[0]?.trim()}`), width - 6))]),
    ...text.slice(0, MAX_COMMENT_LINES),
    ...(text.length > MAX_COMMENT_LINES ? [faint('…')] : []),
  ];
  return lines.map((line) => [bar, line]);
}

/** The end of a path says the most. */
export function endOf(path: string, width: number): string {
  const whole = printable(path);
  const excess = widthOf(whole) - Math.max(width, 8);
  return excess > 0 ? `…${skip(whole, excess + 2)}` : whole;
}
