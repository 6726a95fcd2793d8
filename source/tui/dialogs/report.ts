import type { Dialog } from '../state/dialogs.ts';
import { paragraph } from '../text/wrap.ts';

/** Something to read, with nothing to decide. */
export function report(title: string, text: string): Dialog {
  return { title, body: (width) => paragraph(text, width), choices: () => [] };
}
