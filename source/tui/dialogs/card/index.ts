import { type Card, cardPriority } from '../../../model/card.ts';
import { CoppiceError } from '../../../model/errors.ts';
import type { Store } from '../../store/store.ts';
import { fullPath } from '../../text/path.ts';
import { Picker, SetPicker, TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';
import { agentField, repositoryFields } from '../form/repository-fields.ts';

/** The form for a new card, or for changing one. */
export function askForCard(store: Store, card?: Card): void {
  const title = new TextField('Title', { value: card?.title });
  const prompt = new TextField('Prompt', {
    value: card?.prompt,
    placeholder: 'the title, if left empty',
    multiline: true,
  });
  const { repository, base } = repositoryFields(store, {
    path: card?.workspace?.path,
    base: card?.workspace?.branch,
  });
  const agent = agentField(store, card?.agentId ? 'unchanged' : 'the default', card?.agentId);
  const priorities = cardPriority.options.map((value) => ({ value }));
  const priority = new Picker('Priority', () => priorities, { value: card?.priority ?? 'normal' });
  const others = store.lists.cards
    .filter(({ id }) => id !== card?.id)
    .reverse()
    .map((other) => ({ value: other.id, label: other.title, note: other.status }));
  const after = new SetPicker('Waits for', () => others, card?.after ?? []);
  const hasWorktree = card?.worktreeId !== undefined;

  const form = new Form(store, {
    title: card ? 'Edit the card' : 'New card',
    fields: [title, prompt, ...(hasWorktree ? [] : [repository, base]), agent, priority, after],
    verb: card ? 'save' : 'add',
    check() {
      if (!title.value) throw new CoppiceError('usage', 'A card needs a title.');
      return 'Saving the card';
    },
    async send(options) {
      const fields = {
        title: title.value,
        prompt: prompt.value || (card?.prompt ? '' : undefined),
        agentId: agent.value || undefined,
        priority: cardPriority.parse(priority.value),
        after: [...after.picked],
        workspace: hasWorktree
          ? undefined
          : {
              kind: 'worktree' as const,
              path: fullPath(repository.value, store.host),
              branch: base.value || undefined,
            },
      };
      const saved = await (card
        ? store.client.call('workboard.cards.update', { ...fields, id: card.id }, options)
        : store.client.call('workboard.cards.create', { ...fields, status: 'ready' }, options));
      await store.lists.load('cards');
      if (store.view.screen === 'Board' && !store.view.isFiltering) store.view.show('Board');
      store.view.cursor('Board').select(saved.card.id);
      return card ? 'Saved the card.' : 'Added the card; D dispatches the ready ones.';
    },
  });
  store.dialogs.open(form);
}
