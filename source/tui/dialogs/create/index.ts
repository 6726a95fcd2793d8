import { CoppiceError } from '../../../model/errors.ts';
import { checkName } from '../../../model/names.ts';
import { arriveAt, arriveAtSession } from '../../actions/jump.ts';
import type { Store } from '../../store/store.ts';
import { fullPath } from '../../text/path.ts';
import { TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';
import { agentField, repositoryFields } from '../form/repository-fields.ts';

/** One form for a worktree. An agent or a prompt makes it a session. */
export function askToCreate(store: Store): void {
  const { client, host, view } = store;
  const from = view.screen;
  const { repository, base } = repositoryFields(store);
  const name = new TextField('Name', { placeholder: 'if left empty, from the prompt or made up' });
  const offersSessions = !store.lists.obstacle('sessions') && !client.obstacle('sessions.create');
  const agent = offersSessions && agentField(store, 'none, or the default with a prompt');
  const prompt = new TextField('Prompt', {
    placeholder: 'the first turn; ctrl-j starts a new line',
    multiline: true,
  });

  const form = new Form(store, {
    title: 'New task',
    fields: [repository, name, base, ...(agent ? [agent, prompt] : [])],
    focus: name,
    verb: 'create',
    check() {
      if (!repository.value) throw new CoppiceError('usage', 'Give the path of a repository.');
      return `Creating ${name.value ? checkName(name.value) : 'a worktree'}`;
    },
    async send(options) {
      const repoRoot = fullPath(repository.value, host);
      const [wantedName, baseRef] = [name.value || undefined, base.value || undefined];
      if (!agent || (!agent.value && !prompt.value)) {
        const existing = new Set(store.lists.worktrees.map(({ id }) => id));
        const created = await client.call(
          'worktrees.create',
          { repoRoot, name: wantedName, baseRef },
          options,
        );
        await arriveAt(store, created.id, from);
        return existing.has(created.id) ? `${created.name} was there already.` : `Created ${created.name}.`;
      }
      const where = {
        worktree: true,
        cwd: repoRoot,
        worktreeName: wantedName,
        worktreeBaseRef: baseRef,
      };
      const turn = { agentId: agent.value || undefined, message: prompt.value || undefined };
      const { key, runStarted } = await client.call('sessions.create', { ...where, ...turn }, options);
      await arriveAtSession(store, key, from);
      return runStarted ? 'Started the session.' : 'Created the session.';
    },
  });
  store.dialogs.open(form);
}
