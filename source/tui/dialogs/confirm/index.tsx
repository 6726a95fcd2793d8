import { Prose, type ProseProps } from '../../components/prose.tsx';
import type { Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';

type Yes = {
  /** What it does, in a word or two. */
  verb: string;
  keys?: string[];
  obstacle?(): string | undefined;
  onYes(): unknown;
};

/** A question with one yes. It is put in words, or draws itself. */
export function confirm(store: Store, question: Yes & (ProseProps | Pick<Dialog, 'render'>)): Dialog {
  const { verb, keys = ['y'], obstacle, onYes, ...content } = question;
  return {
    render: 'render' in content ? content.render : () => <Prose {...content} />,
    choices: () => [
      { keys, label: verb, obstacle: obstacle?.(), run: closing(store, onYes) },
      { keys: ['n'], label: '', run: () => store.dialogs.close() },
    ],
  };
}

export function closing({ dialogs }: Store, action: () => unknown): () => unknown {
  return () => {
    dialogs.close();
    return action();
  };
}
