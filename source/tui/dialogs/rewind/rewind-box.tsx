import { describeRewind, type RewindResult, titleOf } from '../../../model/checkpoint.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { awaited } from '../../components/pane.tsx';
import { useAnswer } from '../../hooks/use-answer.ts';
import { useStatuses } from '../../hooks/use-store.ts';
import { chosen, faint, type Line, pad } from '../../text/line.ts';
import { bullet } from '../../text/wrap.ts';
import { type Point, paramsOf } from './points.ts';

const MOST_POINTS = 12;
/** The box keeps its size while the dry runs come and go. */
const OUTCOME_ROWS = 4;
const PLACE_WIDTH = 17;

type Props = { worktree: WorktreeRecord; points: Point[]; position: number };

export function RewindBox(props: Props) {
  const title = `Rewind ${props.worktree.name}`;
  const point = props.points[props.position];
  if (!point) return <DialogBox title={title} body={[faint('Loading…')]} />;
  return <PointPicker {...props} title={title} point={point} />;
}

function PointPicker({
  worktree: { id },
  points,
  position,
  title,
  point,
}: Props & { title: string; point: Point }) {
  const { width, roomAbove } = useDialogSize();
  const params = { id, ...paramsOf(point), dryRun: true };
  const answer = useAnswer('worktrees.rewind', params, useStatuses().revision(id));
  const outcome = answer.value ? outcomeOf(answer.value, width) : awaited(answer, width);
  const foot = [...outcome, ...Array<Line>(Math.max(0, OUTCOME_ROWS - outcome.length)).fill('')];
  const room = Math.min(MOST_POINTS, roomAbove(foot));
  const top = Math.max(0, Math.min(position - Math.floor(room / 2), points.length - room));
  const body = points.slice(top, top + room).map((each): Line => {
    const place = pad(`${each.edge === 'start' ? 'Before' : 'End of'} turn ${each.turn}`, PLACE_WIDTH);
    const about = titleOf(each.row);
    return each === point ? chosen(pad(`❯ ${place}${about}`, width)) : [`  ${place}`, faint(about)];
  });
  return <DialogBox title={title} body={body} foot={foot} />;
}

function outcomeOf(result: RewindResult, width: number): Line[] {
  if (!result.changed) return bullet('✓', 'It is there already.', width, 'good');
  const effects = describeRewind(result);
  return [
    ...(effects.length > 0 ? effects : ['No file changes.']),
    'The present is kept, so this can be undone.',
  ].flatMap((text) => bullet('-', text, width));
}
