import type { Client } from '../../api/client.ts';
import { CoppiceError } from '../../model/errors.ts';
import { harmlessLine } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { exists } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import { confirm } from '../dialogs/confirm.ts';
import { isBusy } from '../state/rows.ts';
import { paragraph } from '../text/wrap.ts';
import { explain, type Ui } from '../ui.ts';

type Guest = 'shell' | 'editor' | 'agent';

const NOT_FOUND = 127;

/** Two agents in one checkout overwrite each other's edits, so that is asked first. */
export function visitWithAgent(ui: Ui, worktree: WorktreeRecord): void {
  const session = ui.lists.sessionIn(worktree.id);
  const open = () => visit(ui, worktree, 'agent');
  if (!session || !isBusy(session)) return void open();
  const warning = `The agent "${session.agentId}" is at work there. A second one would edit the same files at the same time.`;
  ui.dialogs.open(
    confirm(ui, {
      title: `Open another agent in ${worktree.name}?`,
      body: (width) => paragraph(warning, width),
      verb: 'open it anyway',
      onYes: open,
    }),
  );
}

/** Hands the terminal to a program in a worktree, which is locked meanwhile. */
export async function visit(ui: Ui, worktree: WorktreeRecord, guest: Guest): Promise<void> {
  if (ui.isVisiting) return;
  ui.isVisiting = true;
  try {
    const code = await runLocked(ui, worktree, guest);
    // A shell's exit code is only that of the last thing typed into it.
    if (guest === 'editor' && code === NOT_FOUND)
      ui.say('The editor was not found. Set $VISUAL or $EDITOR.', 'failure');
    else if (guest !== 'shell' && code) ui.say(`The ${guest} exited with code ${code}.`, 'failure');
  } catch (error) {
    ui.say(`The ${guest} did not start: ${explain(error)}`, 'failure');
  }
  ui.isVisiting = false;
  ui.statuses.expire([worktree.id]);
  ui.changed();
}

async function runLocked(ui: Ui, { id, name, path }: WorktreeRecord, guest: Guest) {
  const { client, terminal, host } = ui;
  if (!exists(path)) throw new CoppiceError('not-found', `${path} is missing, or on another machine.`);
  const { visitId, env, agentCommand } = await client.call(
    'worktrees.enter',
    {
      id,
      withAgent: guest === 'agent',
      pid: process.pid,
    },
    { onNotice: ({ kind, text }) => kind === 'warning' && ui.say(text, kind) },
  );
  try {
    const [program = '', ...args] = agentCommand ?? commandFor(guest, host.env);
    const greeting =
      guest === 'shell' ? `Coppice: a shell in ${harmlessLine(name)}. Exit it to go back.\n` : '';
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
