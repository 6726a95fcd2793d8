import type { WorktreeRecord } from '../../../model/worktree.ts';
import { attach, terminalSize } from '../../actions/attach.ts';
import { runJob } from '../../actions/run-job.ts';
import { clamp } from '../../store/cursor.ts';
import type { Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import { closing } from '../confirm/index.tsx';
import { report } from '../report/index.tsx';
import { CommandsBox, type Listed } from './commands-box.tsx';

/** Lists the repository's named commands, to start, look at or stop one in this worktree. */
export function showCommands(store: Store, worktree: WorktreeRecord): Promise<void> {
  return runJob(store, 'Reading the commands', async (options) => {
    const { commands } = await store.client.call('commands.list', { id: worktree.id }, options);
    if (commands.length === 0)
      return 'This repository has no commands. List them under [commands] in .coppice.toml.';
    const dialog = picker(store, worktree, commands);
    if (store.dialogs.current) store.dialogs.queue(dialog);
    else store.dialogs.open(dialog);
    return undefined;
  });
}

export function stopCommands(
  store: Store,
  { id, name: place }: WorktreeRecord,
  name?: string,
): Promise<void> {
  return runJob(store, `Stopping ${name ?? 'the commands'}`, async (options) => {
    const { stopped } = await store.client.call('commands.stop', { id, name }, options);
    return stopped.length > 0 ? `Stopped ${stopped.join(', ')}.` : `No command was running in ${place}.`;
  });
}

function picker(store: Store, worktree: WorktreeRecord, commands: Listed[]): Dialog {
  let position = 0;
  const step = (by: number) => () => {
    position = clamp(position + by, 0, commands.length - 1);
  };
  return {
    render: () => (
      <CommandsBox title={`Commands in ${worktree.name}`} commands={commands} position={position} />
    ),
    choices() {
      const { name = '', state } = commands[position] ?? {};
      const isRunning = state !== undefined && !state.failure;
      const show = closing(store, () => attach(store, worktree.id, name));
      return [
        isRunning
          ? { keys: ['enter'], label: 'attach', run: show }
          : { keys: ['enter'], label: 'start', run: closing(store, () => start(store, worktree, name)) },
        ...(isRunning
          ? [{ keys: ['x'], label: 'stop', run: closing(store, () => stopCommands(store, worktree, name)) }]
          : []),
        ...(state?.failure
          ? [{ keys: ['o'], label: 'last output', run: () => showOutput(store, worktree, name) }]
          : []),
        { keys: ['down', 'j'], label: commands.length > 1 ? 'next' : '', run: step(1) },
        { keys: ['up', 'k'], label: '', run: step(-1) },
      ];
    },
  };
}

function start(store: Store, { id }: WorktreeRecord, name: string): Promise<void> {
  return runJob(store, `Starting ${name}`, async (options) => {
    const { started } = await store.client.call(
      'commands.start',
      { id, name, size: terminalSize(store) },
      options,
    );
    return started ? `Started ${name}.` : `${name} is running already.`;
  });
}

function showOutput(store: Store, { id }: WorktreeRecord, name: string): Promise<void> {
  store.dialogs.close();
  return runJob(store, `Reading ${name}`, async (options) => {
    const { lines } = await store.client.call('terminals.screen', { id, terminal: name }, options);
    store.dialogs.queue(report(`The last output of ${name}`, lines.join('\n'), { opensAtEnd: true }));
    return undefined;
  });
}
