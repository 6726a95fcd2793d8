import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { clamp } from '../../store/cursor.ts';
import { accent, faint, type Line, pad, spansOf } from '../../text/line.ts';
import { paragraph } from '../../text/wrap.ts';
import type { Field } from './fields.ts';

const TALLEST_FIELD = 8;

type Props = { title: string; intro?: string; fields: Field[]; focus?: Field; problem: string };

export function FormBox({ title, intro, fields, focus, problem }: Props) {
  const { width, roomAbove } = useDialogSize();
  const foot = problem ? problemLines(problem, width) : [];
  const top = intro ? [...paragraph(intro, width), ''] : [];
  const indent = Math.max(...fields.map(({ label }) => label.length)) + 4;
  const room = clamp(roomAbove(foot) - top.length - fields.length + 1, 1, TALLEST_FIELD);
  const rows = fields.flatMap((field) => {
    const isFocused = field === focus;
    const label = isFocused
      ? accent(pad(`❯ ${field.label}`, indent))
      : faint(pad(`  ${field.label}`, indent));
    return field
      .lines(width - indent, room, isFocused)
      .map((line, row) => [row === 0 ? label : pad('', indent), ...spansOf(line)]);
  });
  // The box keeps its size as lists open and close.
  const spare = fields.length > 1 ? Math.max(0, fields.length - 1 + room - rows.length) : 0;
  return <DialogBox title={title} body={[...top, ...rows, ...Array<Line>(spare).fill('')]} foot={foot} />;
}

/** One field, with no label. */
export function FieldBox({ title, field }: { title: string; field: Field }) {
  const { width, roomAbove } = useDialogSize();
  return <DialogBox title={title} body={field.lines(width, Math.min(TALLEST_FIELD, roomAbove([])), true)} />;
}

function problemLines(problem: string, width: number): Line[] {
  const rows = paragraph(`✗ ${problem}`, width, 'bad');
  // A failed script's cause is in its last lines.
  return rows.length > 7 ? [...rows.slice(0, 2), faint('…'), ...rows.slice(-4)] : rows;
}
