import type { Result } from '../../../api/methods.ts';
import { describeCommand } from '../../../model/started-command.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { faint, strong, toned } from '../../text/line.ts';

export type Listed = Result<'commands.list'>['commands'][number];

export function CommandsBox({
  title,
  commands,
  position,
}: {
  title: string;
  commands: Listed[];
  position: number;
}) {
  const room = useDialogSize().roomAbove([]);
  const rows = commands.map(({ name, command = '', state }, index) => {
    const words = state ? describeCommand(state) : name;
    const label =
      index === position ? strong(`❯ ${words}`) : toned(state?.failure ? 'bad' : undefined, `  ${words}`);
    return [label, faint(`  ${command}`)];
  });
  const first = Math.max(0, position - room + 1);
  return <DialogBox title={title} body={rows.slice(first, first + room)} />;
}
