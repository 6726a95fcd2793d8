import { CoppiceError } from '../../../model/errors.ts';
import type { TrustQuestion } from '../../../model/trust.ts';
import type { Store } from '../../store/store.ts';
import { closing } from '../confirm/index.tsx';
import { TrustBox } from './trust-box.tsx';

/** Shows what a repository would run. The call that needs it waits for the answer. */
export function askToTrust(store: Store, question: TrustQuestion, signal?: AbortSignal): Promise<boolean> {
  return new Promise((answer, fail) => {
    const cancel = () => fail(new CoppiceError('interrupted', 'Nothing was run.'));
    signal?.addEventListener('abort', cancel, { once: true });
    store.dialogs.queue({
      name: 'trust',
      render: () => <TrustBox question={question} />,
      isObsolete: () => signal?.aborted ?? false,
      choices: () => [
        { keys: ['y'], label: 'trust', run: closing(store, () => answer(true)) },
        { keys: ['n'], label: 'go on without them', run: closing(store, () => answer(false)) },
      ],
      // After the choice's own answer, which then stands.
      onClose: () => queueMicrotask(cancel),
    });
    store.changed();
  });
}
