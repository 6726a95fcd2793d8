import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';

export function askToStop(store: Store, key: string, name: string): void {
  const stop = () =>
    runJob(store, `Stopping ${name}`, async (options) => {
      const { stopped } = await store.client.call('sessions.stop', { key }, options);
      return stopped ? `Stopped ${name}; its work is kept.` : `${name} had finished already.`;
    });
  const text = 'The agent and all that it has started are ended. Its work so far is kept.';
  store.dialogs.open(confirm(store, { title: `Stop ${name}?`, text, verb: 'stop', onYes: stop }));
}
