import { bullet, paragraph } from '../text/wrap.ts';
import { DialogBox, useDialogSize } from './dialog-box.tsx';

export type ProseProps = {
  title: string;
  text?: string;
  items?: string[];
  /** What may be lost. It stays in view. */
  danger?: string;
  opensAtEnd?: boolean;
};

/** A dialog that holds only words. */
export function Prose({ text, items = [], danger, ...box }: ProseProps) {
  const { width } = useDialogSize();
  const body = [
    ...(text === undefined ? [] : paragraph(text, width)),
    ...items.flatMap((item) => bullet('-', item, width)),
  ];
  return <DialogBox {...box} body={body} foot={danger ? paragraph(danger, width, 'bad') : []} />;
}
