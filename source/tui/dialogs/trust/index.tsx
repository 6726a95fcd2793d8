import { versionsOf } from '../../../api/trust-prompt.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { headingOf, type TrustQuestion } from '../../../model/trust.ts';
import { runJob } from '../../actions/run-job.ts';
import { FilesBox } from '../../components/files-box.tsx';
import type { Store } from '../../store/store.ts';
import { closing, confirm } from '../confirm/index.tsx';

/** Shows what a repository would run. The call that needs it waits for the answer. */
export function askToTrust(store: Store, question: TrustQuestion, signal?: AbortSignal): Promise<boolean> {
  return new Promise((answer, fail) => {
    const cancel = () => fail(new CoppiceError('interrupted', 'Nothing was run.'));
    signal?.addEventListener('abort', cancel, { once: true });
    store.dialogs.queue({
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

export function reviewScripts(store: Store, repoRoot: string): Promise<void> {
  return runJob(store, 'Reading the scripts', async (options) => {
    const question = await store.client.call('scripts.list', { repoRoot }, options);
    if (question.items.length === 0) return 'This repository has no script or command to trust.';
    const onYes = () =>
      runJob(store, 'Trusting the scripts', () =>
        store.client.call('scripts.trust', versionsOf(question)).then(() => 'Trusted them as they are.'),
      );
    store.dialogs.queue(
      confirm(store, { render: () => <TrustBox question={question} />, verb: 'trust', onYes }),
    );
    return undefined;
  });
}

function TrustBox({ question: { repoRoot, items } }: { question: TrustQuestion }) {
  const agreedLast = items.toSorted((a, b) => Number(a.state === 'trusted') - Number(b.state === 'trusted'));
  return (
    <FilesBox
      title="Trust this repository's scripts?"
      intro={`${repoRoot} wants to run these on your machine.`}
      files={agreedLast.map((item) => ({ heading: headingOf(item), text: item.text }))}
    />
  );
}
