import type { SessionRow } from '../../../model/session.ts';
import { runJob } from '../../actions/run-job.ts';
import { isBusy, sessionName } from '../../data/sessions.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';

export function askToDeleteSession(store: Store, session: SessionRow): void {
  const name = sessionName(session);
  const remove = () =>
    runJob(store, `Deleting ${name}`, async (options) => {
      await store.client.call('sessions.delete', { key: session.key }, options);
      return `Deleted ${name}.`;
    });
  const text = `${isBusy(session) ? 'Its agent is at work, and will be stopped. ' : ''}Its transcript goes for good. Its worktree is removed only if it holds no work of its own.`;
  store.dialogs.open(
    confirm(store, { title: `Delete the session ${name}?`, text, verb: 'delete', onYes: remove }),
  );
}
