import { CoppiceError } from '../../../model/errors.ts';
import type { SessionRow } from '../../../model/session.ts';
import { isBusy, sessionName } from '../../data/sessions.ts';
import type { Store } from '../../store/store.ts';
import { TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

export function askForReply(store: Store, session: SessionRow): void {
  const reply = new TextField('Message', { placeholder: 'ctrl-j starts a new line', multiline: true });
  store.dialogs.open(
    new Form(store, {
      title: `Reply to ${sessionName(session)}`,
      isDocked: true,
      fields: [reply],
      verb: 'send',
      check() {
        if (!reply.value) throw new CoppiceError('usage', 'Write a message first.');
        return 'Sending';
      },
      async send(options) {
        const wasBusy = store.lists.sessions.some((row) => row.key === session.key && isBusy(row));
        await store.client.call('sessions.send', { key: session.key, message: reply.value }, options);
        return wasBusy ? 'Your message waits for the running turn to end.' : undefined;
      },
    }),
  );
}
