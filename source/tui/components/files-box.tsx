import { strong } from '../text/line.ts';
import { paragraph, quoted } from '../text/wrap.ts';
import { DialogBox, useDialogSize } from './dialog-box.tsx';

type Props = { title: string; intro: string; files: { heading: string; text: string }[] };

/** A dialog that shows whole texts, each under its name. */
export function FilesBox({ title, intro, files }: Props) {
  const { width } = useDialogSize();
  const shown = files.flatMap(({ heading, text }) => ['', strong(heading), ...quoted(text.trimEnd(), width)]);
  return <DialogBox title={title} body={[...paragraph(intro, width), ...shown]} />;
}
