import type { PermissionRequest } from '../../../model/session.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { accent, chosen, faint, type Line } from '../../text/line.ts';
import { quoted } from '../../text/wrap.ts';

export const KIND_KEYS = { allow_once: 'a', allow_always: 'A', reject_once: 'x', reject_always: 'X' };
const MOST_OPTIONS = 6;

type Props = { title: string; request: PermissionRequest; position: number };

export function PermissionBox({ title, request: { title: asked, options }, position }: Props) {
  const { width } = useDialogSize();
  // The kind comes first, because the agent may call an option anything.
  const answers = options.map((option, index): Line => {
    const key = options.find(({ kind }) => kind === option.kind) === option ? KIND_KEYS[option.kind] : ' ';
    const kind = option.kind.replace('_', ' ');
    return index === position
      ? chosen(`❯ ${key} ${kind}: ${option.name} `)
      : [accent(`  ${key}`), ` ${kind}`, faint(`: ${option.name}`)];
  });
  const foot = answers.slice(Math.max(0, position + 1 - MOST_OPTIONS)).slice(0, MOST_OPTIONS);
  return <DialogBox title={title} body={quoted(asked, width)} foot={foot} />;
}
