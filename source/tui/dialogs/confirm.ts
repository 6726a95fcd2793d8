import type { Choice, Dialog } from '../state/dialogs.ts';
import type { Ui } from '../ui.ts';

type Question = Omit<Dialog, 'choices'> & {
  /** What `y` does, in a word or two. */
  verb: string;
  keys?: string[];
  obstacle?(): string | undefined;
  onYes(): unknown;
};

/** A question with one yes. */
export function confirm(ui: Ui, { verb, keys = ['y'], obstacle, onYes, ...dialog }: Question): Dialog {
  const choices = (): Choice[] => [
    { keys, label: verb, obstacle: obstacle?.(), run: closing(ui, onYes) },
    { keys: ['n'], label: '', run: () => ui.dialogs.close() },
  ];
  return { ...dialog, choices };
}

export function closing(ui: Ui, action: () => unknown): () => unknown {
  return () => {
    ui.dialogs.close();
    return action();
  };
}
