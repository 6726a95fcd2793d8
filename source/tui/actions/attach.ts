import type { Notice } from '../../model/events.ts';
import { AGENT_TERMINAL, describeTerminalEnding } from '../../model/terminal/terminal.ts';
import type { Store } from '../store/store.ts';
import { explain } from '../text/explain.ts';
import { whileLent } from './lend.ts';

export const terminalSize = ({ terminal: { size } }: Store) => ({ cols: size.width, rows: size.height });

/** Gives the terminal to a task's agent or shell until the user detaches or it ends. By default it is the agent, if any. */
export async function attach(store: Store, id: string, terminal?: string): Promise<void> {
  const { client, view, jobs, messages, config } = store;
  if (view.isHandedOver) return;
  view.isHandedOver = true;
  try {
    const remarks: Notice[] = [];
    // An agent that is open needs no starting, which saves a call and a frame.
    const isOpen = !terminal && store.lists.sessions.some((row) => row.key === id && row.isOpen);
    const target = isOpen
      ? { id, terminal: AGENT_TERMINAL }
      : await jobs.run({ label: 'Opening' }, remarks, (options) =>
          client.call('sessions.open', { id, terminal, ...terminalSize(store) }, options),
        );
    const parting = await whileLent(store, () =>
      store.terminal.attach(client, target, config.terminal.detach_key),
    );
    for (const { kind, text } of remarks) if (kind === 'warning') messages.say(text, kind);
    if (parting.reason === 'lost') messages.say(`${parting.message} The ${parting.name} goes on.`, 'failure');
    // A shell's exit code is only that of the last thing typed into it.
    if (parting.reason === 'ended' && parting.name === AGENT_TERMINAL)
      messages.say(`The agent ${describeTerminalEnding(parting.ending)}.`);
  } catch (error) {
    messages.say(explain(error), 'failure');
  }
  view.isHandedOver = false;
  store.statuses.expire([id]);
  store.changed();
}
