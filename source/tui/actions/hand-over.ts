import type { Client } from '../../api/client.ts';
import { CoppiceError } from '../../model/errors.ts';
import { printableLine } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { exists } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import { isBusy } from '../data/sessions.ts';
import { confirm } from '../dialogs/confirm/index.tsx';
import type { Store } from '../store/store.ts';
import { explain } from '../text/explain.ts';

type Guest = 'shell' | 'editor' | 'agent';

const NOT_FOUND = 127;

/** Two agents in one checkout overwrite each other's edits, so that is asked first. */
export function openAgentIn(store: Store, worktree: WorktreeRecord): void {
  const session = store.lists.sessionIn(worktree.id);
  const open = () => openIn(store, worktree, 'agent');
  if (!session || !isBusy(session)) return void open();
  const warning = `The agent "${session.agentId}" is at work there. A second one would edit the same files at the same time.`;
  store.dialogs.open(
    confirm(store, {
      title: `Open another agent in ${worktree.name}?`,
      text: warning,
      verb: 'open it anyway',
      onYes: open,
    }),
  );
}

/** Hands the terminal to a program in a worktree, which is locked meanwhile. */
export async function openIn(store: Store, worktree: WorktreeRecord, guest: Guest): Promise<void> {
  if (store.view.isHandedOver) return;
  store.view.isHandedOver = true;
  try {
    const code = await runLocked(store, worktree, guest);
    // A shell's exit code is only that of the last thing typed into it.
    if (guest === 'editor' && code === NOT_FOUND)
      store.messages.say('The editor was not found. Set $VISUAL or $EDITOR.', 'failure');
    else if (guest !== 'shell' && code)
      store.messages.say(`The ${guest} exited with code ${code}.`, 'failure');
  } catch (error) {
    store.messages.say(`The ${guest} did not start: ${explain(error)}`, 'failure');
  }
  store.view.isHandedOver = false;
  store.statuses.expire([worktree.id]);
  store.changed();
}

async function runLocked(store: Store, { id, name, path }: WorktreeRecord, guest: Guest) {
  const { client, terminal, host } = store;
  if (!exists(path)) throw new CoppiceError('not-found', `${path} is missing, or on another machine.`);
  const { visitId, env, agentCommand } = await client.call(
    'worktrees.enter',
    {
      id,
      withAgent: guest === 'agent',
      pid: process.pid,
    },
    { onNotice: ({ kind, text }) => kind === 'warning' && store.messages.say(text, kind) },
  );
  try {
    const [program = '', ...args] = agentCommand ?? commandFor(guest, host.env);
    const greeting =
      guest === 'shell' ? `Coppice: a shell in ${printableLine(name)}. Exit it to go back.\n` : '';
    return await terminal.handOver(
      { program, args, cwd: path, env: { ...host.env, ...env, PWD: path } },
      greeting,
    );
  } finally {
    await leave(client, visitId);
  }
}

/** If the gateway is away, it is told when it is back. */
async function leave(client: Client, visitId: string): Promise<void> {
  await client.call('worktrees.leave', { visitId }).catch(() => {
    const unsubscribe = client.subscribe(({ event }) => {
      if (event !== 'connection') return;
      unsubscribe();
      void leave(client, visitId);
    });
  });
}

/** The editor's variable is a shell command, as it is for git. */
function commandFor(guest: Guest, env: Environment): string[] {
  return guest === 'editor'
    ? ['/bin/sh', '-c', `${env.VISUAL || env.EDITOR || 'vi'} .`]
    : [env.SHELL || '/bin/sh'];
}
