import { headingOf, type TrustQuestion } from '../../../model/trust.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { strong } from '../../text/line.ts';
import { paragraph, quoted } from '../../text/wrap.ts';

export function TrustBox({ question: { repoRoot, items } }: { question: TrustQuestion }) {
  const { width } = useDialogSize();
  const agreedLast = items.toSorted((a, b) => Number(a.state === 'trusted') - Number(b.state === 'trusted'));
  const body = [
    ...paragraph(`${repoRoot} wants to run these on your machine.`, width),
    ...agreedLast.flatMap((item) => ['', strong(headingOf(item)), ...quoted(item.text.trimEnd(), width)]),
  ];
  return <DialogBox title="Trust this repository's scripts?" body={body} />;
}
