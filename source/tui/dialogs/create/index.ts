import { basename } from 'node:path';
import type { CallOptions } from '../../../api/client.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { checkName } from '../../../model/names.ts';
import { terminalSize } from '../../actions/attach.ts';
import { arriveAt, arriveAtSession } from '../../actions/jump.ts';
import type { Store } from '../../store/store.ts';
import { fullPath } from '../../text/path.ts';
import { Form } from '../form/index.tsx';
import { startOf, type TaskFields, taskFields } from './fields.ts';

/** One form for a task. A prompt, or choosing an agent, gives it a session; else it is only a worktree. */
export function askToCreate(store: Store): void {
  const { client, lists } = store;
  const fields = taskFields(store);
  const { prompt, name, base, repository, agent, mode, branch } = fields;
  const offersSessions = !lists.obstacle('sessions') && !client.obstacle('sessions.create');
  // Naming a session's folder takes admin scope, as removing does. Without it, it is the agent's workspace.
  const choosesFolder = !offersSessions || !client.obstacle('worktrees.remove');
  let hasPickedAgent = false;
  agent.onPick = () => {
    hasPickedAgent = true;
  };

  const form = new Form(store, {
    title: 'New task',
    fields: [
      ...(offersSessions ? [prompt] : []),
      name,
      base,
      ...(choosesFolder ? [repository] : []),
      ...(offersSessions ? [agent] : []),
      ...(client.obstacle('sessions.open') ? [] : [mode]),
      ...(client.obstacle('worktrees.open') ? [] : [branch]),
    ],
    verb: 'create',
    check() {
      if (choosesFolder && !repository.value)
        throw new CoppiceError('usage', 'Give the path of a repository.');
      return `Creating ${name.value ? checkName(name.value) : 'a task'}`;
    },
    async send(options) {
      const folder = choosesFolder ? fullPath(repository.value, store.host) : undefined;
      const news = await (folder && !prompt.value && !hasPickedAgent
        ? createWorktree(store, folder, fields, options)
        : createSession(store, folder, fields, options));
      fields.remember();
      return news;
    },
  });
  store.dialogs.open(form);
}

async function createWorktree(store: Store, repoRoot: string, fields: TaskFields, options: CallOptions) {
  const from = store.view.screen;
  const existing = new Set(store.lists.worktrees.map(({ id }) => id));
  const params = { repoRoot, name: fields.name.value || undefined, ...startOf(fields) };
  const created = await store.client.call('worktrees.create', params, options);
  if (params.takeChanges) offerUndo(store, created);
  await arriveAt(store, created.id, from);
  return existing.has(created.id) ? `${created.name} was there already.` : `Created ${created.name}.`;
}

async function createSession(
  store: Store,
  cwd: string | undefined,
  fields: TaskFields,
  options: CallOptions,
) {
  const { client, view, keymap } = store;
  const from = view.screen;
  const isLive = fields.mode.value === 'terminal' && !client.obstacle('sessions.open');
  const { baseRef, branch, takeChanges } = startOf(fields);
  const params = {
    worktree: true,
    cwd,
    worktreeName: fields.name.value || undefined,
    worktreeBaseRef: baseRef,
    worktreeBranch: branch,
    takeChanges,
    agentId: fields.agent.value || undefined,
    message: fields.prompt.value || undefined,
    ...(isLive && { mode: 'terminal' as const, ...terminalSize(store) }),
  };
  const { key, mode, runStarted, worktree } = await client.call('sessions.create', params, options);
  if (takeChanges && worktree) offerUndo(store, worktree);
  await arriveAtSession(store, key, from);
  if (mode === 'terminal')
    return `Started. ${keymap.keyOf('open')} attaches, and ${store.config.terminal.detach_key} comes back.`;
  return runStarted ? 'Started the task.' : 'Created the task.';
}

function offerUndo({ jobs }: Store, { id, path }: { id: string; path: string }): void {
  jobs.undoable = { what: 'take-changes', worktrees: [{ id, name: basename(path) }] };
}
