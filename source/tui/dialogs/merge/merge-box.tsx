import type { Params } from '../../../api/methods.ts';
import type { ErrorReport } from '../../../model/errors.ts';
import type { MergeResult } from '../../../model/merge.ts';
import { count } from '../../../model/text.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { accent, faint, type Line } from '../../text/line.ts';
import { bullet } from '../../text/wrap.ts';

export type MergeRequest = Omit<Params<'worktrees.merge'>, 'id' | 'dryRun'>;

type Props = {
  name: string;
  request: MergeRequest;
  /** Neither is set while the dry run is under way. */
  result?: MergeResult;
  refusal?: ErrorReport;
  warnings: string[];
};

export function MergeBox(props: Props) {
  const { name, request, result } = props;
  const { width } = useDialogSize();
  const into = result?.into ?? request.into;
  return (
    <DialogBox
      title={`Merge ${name}${into ? ` into ${into}` : ''}`}
      body={outcomeLines(props, width)}
      foot={result?.outcome === 'would-merge' ? optionLines(request) : []}
    />
  );
}

function outcomeLines({ result, refusal, warnings }: Props, width: number): Line[] {
  if (refusal) return bullet('✗', refusal.message.replace('with --into', 'with t'), width, 'bad');
  if (!result) return [faint('Trying the merge, without changing anything…')];
  const { outcome, into, files = [], conflicts = [] } = result;
  if (outcome === 'nothing-to-merge')
    return bullet('○', `There is nothing to merge: ${into} has all of this worktree's own work.`, width);
  const verdict =
    outcome === 'conflicts'
      ? bullet('✗', `It conflicts with ${into} in ${count(conflicts.length, 'file')}:`, width, 'bad')
      : bullet(
          '✓',
          `It merges cleanly, and changes ${count(files.length, 'file')} on ${into}:`,
          width,
          'good',
        );
  return [
    ...warnings.flatMap((text) => bullet('!', text, width, 'warning')),
    ...verdict,
    ...[...conflicts, ...files].map((path) => `    ${path}`),
  ];
}

const optionLines = ({ squash, rebase, keep, commit, message }: MergeRequest): Line[] => [
  ...(commit ? [[accent('c'), ` commit it first as "${commit}"`]] : []),
  [accent('s'), ` [${squash ? 'x' : ' '}] squash into one commit`],
  [accent('r'), ` [${rebase ? 'x' : ' '}] rebase: the same commits, in a straight line`],
  [accent('w'), ` [${keep ? 'x' : ' '}] keep the worktree afterwards`],
  ...(rebase
    ? []
    : [[accent('e'), message ? ` its message: ${message.split('\n')[0]}` : ' write its message']]),
];
