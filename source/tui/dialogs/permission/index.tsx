import type { SessionRow } from '../../../model/session.ts';
import { runJob } from '../../actions/run-job.ts';
import { sessionName } from '../../data/sessions.ts';
import type { Store } from '../../store/store.ts';
import { closing } from '../confirm/index.tsx';
import { KIND_KEYS, PermissionBox } from './permission-box.tsx';

/** Allowing takes two keys, and neither is a digit, which may have been meant for a screen. */
export function askForPermission(store: Store, session: SessionRow | undefined): void {
  if (!session?.permission) return;
  const request = session.permission;
  const { id: requestId, options } = request;
  const title = `${session.agentId} asks for permission in ${sessionName(session)}`;
  const ofKind = (kind: string) => options.find((option) => option.kind === kind);
  let selected = ofKind('reject_once') ?? ofKind('reject_always');
  const select = (option = selected) => {
    selected = option;
  };
  const position = () => (selected ? options.indexOf(selected) : -1);
  const step = (by: number) => () => select(options.at((position() + by) % options.length));
  const answer = () =>
    runJob(store, 'Answering', async (callOptions) => {
      await store.client.call('sessions.answer', { requestId, optionId: selected?.id ?? '' }, callOptions);
      return undefined;
    });
  store.dialogs.openGuarded({
    render: () => <PermissionBox title={title} request={request} position={position()} />,
    choices: () => [
      ...Object.entries(KIND_KEYS).map(([kind, key]) => ({
        keys: [key],
        label: '',
        run: () => select(ofKind(kind)),
      })),
      { keys: ['tab', 'right'], label: 'select', run: step(1) },
      { keys: ['shift-tab', 'left'], label: '', run: step(-1) },
      {
        keys: ['enter'],
        label: 'confirm',
        obstacle: selected ? undefined : 'Select an answer first.',
        run: closing(store, answer),
      },
      { keys: ['esc'], label: 'later', run: () => store.dialogs.close() },
    ],
    isObsolete: () => !store.lists.sessions.some(({ permission }) => permission?.id === requestId),
  });
}
