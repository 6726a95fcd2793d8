import { CoppiceError } from '../../../model/errors.ts';
import type { SessionRow } from '../../../model/session.ts';
import { sessionName } from '../../data/sessions.ts';
import type { Store } from '../../store/store.ts';
import { TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

export function askToRename(store: Store, session: SessionRow): void {
  const name = new TextField('Name', { value: session.label, placeholder: 'any words' });
  store.dialogs.open(
    new Form(store, {
      title: `Rename ${sessionName(session)}`,
      fields: [name],
      verb: 'rename',
      check() {
        if (!name.value) throw new CoppiceError('usage', 'Write a name first.');
        return 'Renaming';
      },
      async send(options) {
        await store.client.call('sessions.rename', { key: session.key, label: name.value }, options);
        return undefined;
      },
    }),
  );
}
