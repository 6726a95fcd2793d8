import type { Client } from '../../api/client.ts';
import { withoutGitLocation } from '../../git/environment.ts';
import { CoppiceError } from '../../model/errors.ts';
import { printableLine } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { cutTies, withChanges } from '../../system/checkout-ties.ts';
import { exists } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import { isBusy } from '../data/sessions.ts';
import { confirm } from '../dialogs/confirm/index.tsx';
import type { Store } from '../store/store.ts';
import type { Manners } from '../terminal/terminal.ts';
import { explain } from '../text/explain.ts';
import { attach } from './attach.ts';
import { whileLent } from './lend.ts';

/** A program that gets the terminal. With no `command` it is the worktree's agent. */
export type Guest = Manners & {
  name: string;
  command?: string[];
  env?: Environment;
  /** What to say of an exit code other than 0, in place of the usual. */
  explainExit?(code: number): string | undefined;
};

const NOT_FOUND = 127;

/** Two agents in one checkout overwrite each other's edits, so that is asked first. */
export function openAgentIn(store: Store, worktree: WorktreeRecord): void {
  const session = store.lists.sessionIn(worktree.id);
  const open = () => openIn(store, worktree, 'agent');
  if (!session || !isBusy(session) || !store.client.obstacle('sessions.open')) return void open();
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

/** A shell or an agent lives on in a terminal of its own, except on a gateway too old for that. */
export function openIn(
  store: Store,
  worktree: WorktreeRecord,
  name: 'shell' | 'editor' | 'agent',
): Promise<void> {
  const { env } = store.host;
  if (name !== 'editor' && !store.client.obstacle('sessions.open')) return attach(store, worktree.id, name);
  const shell = {
    name,
    command: [env.SHELL || '/bin/sh'],
    greeting: `Coppice: a shell in ${printableLine(worktree.name)}. Exit it to go back.\n`,
    // Its exit code is only that of the last thing typed into it.
    explainExit: () => undefined,
  };
  return handOver(store, worktree, { shell, editor: editor(env, ['.']), agent: { name } }[name]);
}

/** The editor's variable is a shell command, as it is for git. */
export const editor = (env: Environment, args: string[]): Guest => ({
  name: 'editor',
  command: ['/bin/sh', '-c', `${env.VISUAL || env.EDITOR || 'vi'} "$@"`, 'sh', ...args],
  explainExit: (code) =>
    code === NOT_FOUND ? 'The editor was not found. Set $VISUAL or $EDITOR.' : exitText('editor', code),
});

const exitText = (name: string, code: number) => `The ${name} exited with code ${code}.`;

/** Hands the terminal to a program in a worktree, which is locked meanwhile. */
export async function handOver(store: Store, worktree: WorktreeRecord, guest: Guest): Promise<void> {
  if (store.view.isHandedOver) return;
  store.view.isHandedOver = true;
  try {
    const code = await runLocked(store, worktree, guest);
    const failure = code && (guest.explainExit ? guest.explainExit(code) : exitText(guest.name, code));
    if (failure) store.messages.say(failure, 'failure');
  } catch (error) {
    store.messages.say(`The ${guest.name} did not start: ${explain(error)}`, 'failure');
  }
  store.view.isHandedOver = false;
  store.statuses.expire([worktree.id]);
  store.changed();
}

async function runLocked(store: Store, { id, path }: WorktreeRecord, guest: Guest) {
  const { client, terminal, host } = store;
  if (!exists(path)) throw new CoppiceError('not-found', `${path} is missing, or on another machine.`);
  const visit = await client.call(
    'worktrees.enter',
    { id, withAgent: !guest.command, pid: process.pid },
    { onNotice: ({ kind, text }) => kind === 'warning' && store.messages.say(text, kind) },
  );
  try {
    const [program = '', ...args] = guest.command ?? visit.agentCommand ?? [];
    // It is our environment that the guest inherits, not the gateway's, so the ties are cut here.
    const untied = cutTies(host.env, visit.checkouts ?? { others: [], own: [] });
    const env = withChanges(withoutGitLocation(host.env), {
      ...untied,
      ...visit.env,
      ...guest.env,
      PWD: path,
    });
    return await whileLent(store, () => terminal.handOver({ program, args, cwd: path, env }, guest));
  } finally {
    await leave(client, visit.visitId);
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
