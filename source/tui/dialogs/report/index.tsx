import { Prose } from '../../components/prose.tsx';
import type { Dialog } from '../../store/dialogs.ts';

/** Something to read, with nothing to decide. */
export function report(title: string, text: string, { opensAtEnd = false } = {}): Dialog {
  return { render: () => <Prose title={title} text={text} opensAtEnd={opensAtEnd} />, choices: () => [] };
}
