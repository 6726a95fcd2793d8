import { type Card, type CardStatus, cardPriority, cardStatus } from '../../model/card.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import { confirm } from '../dialogs/confirm.ts';
import { Picker, SetPicker, TextField } from '../dialogs/fields.ts';
import { Form } from '../dialogs/form.ts';
import { agentField, placeFields } from '../dialogs/place-fields.ts';
import { fullPath } from '../text/path.ts';
import { paragraph } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

/** Only dispatch makes a card run. */
const SETTABLE: CardStatus[] = cardStatus.options.filter((status) => status !== 'running');

/** The form for a new card, or for changing one. */
export function askForCard(ui: Ui, card?: Card): void {
  const title = new TextField('Title', { value: card?.title });
  const prompt = new TextField('Prompt', {
    value: card?.prompt,
    placeholder: 'the title, if left empty',
    multiline: true,
  });
  const { repository, base } = placeFields(ui, {
    path: card?.workspace?.path,
    base: card?.workspace?.branch,
  });
  const agent = agentField(ui, card?.agentId ? 'unchanged' : 'the default', card?.agentId);
  const priorities = cardPriority.options.map((value) => ({ value }));
  const priority = new Picker('Priority', () => priorities, { value: card?.priority ?? 'normal' });
  const others = ui.lists.cards
    .filter(({ id }) => id !== card?.id)
    .reverse()
    .map((other) => ({ value: other.id, label: other.title, note: other.status }));
  const after = new SetPicker('Waits for', () => others, card?.after ?? []);
  const isPlaced = card?.worktreeId !== undefined;

  const form = new Form(ui, {
    title: card ? 'Edit the card' : 'New card',
    fields: [title, prompt, ...(isPlaced ? [] : [repository, base]), agent, priority, after],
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
        workspace: isPlaced
          ? undefined
          : {
              kind: 'worktree' as const,
              path: fullPath(repository.value, ui.host),
              branch: base.value || undefined,
            },
      };
      const saved = await (card
        ? ui.client.call('workboard.cards.update', { ...fields, id: card.id }, options)
        : ui.client.call('workboard.cards.create', { ...fields, status: 'ready' }, options));
      await ui.lists.load('cards');
      if (ui.view.screen === 'Board' && !ui.view.isFiltering) ui.view.show('Board');
      ui.view.cardId = saved.card.id;
      return card ? 'Saved the card.' : 'Added the card; D dispatches the ready ones.';
    },
  });
  ui.dialogs.open(form);
}

export function moveCard(ui: Ui, { id, title, status: from }: Card, direction: 1 | -1): void {
  const status = SETTABLE[SETTABLE.indexOf(from) + direction];
  if (from === 'running') {
    ui.say(`"${title}" is running. Press x to stop it first.`);
    return;
  }
  if (!status) return;
  // Shown at once, so that the next key moves it on from here. The list is read again afterwards.
  ui.lists.cards = ui.lists.cards.map((card) => (card.id === id ? { ...card, status } : card));
  void ui.work('Moving the card', async (options) => {
    await ui.client.call('workboard.cards.move', { id, status }, options);
    return undefined;
  });
}

export function askToDeleteCard(ui: Ui, { id, title }: Card): void {
  const remove = () =>
    ui.work('Deleting the card', async (options) => {
      await ui.client.call('workboard.cards.delete', { id }, options);
      return `Deleted "${title}".`;
    });
  const body = (width: number) =>
    paragraph(
      'Cards that wait for it wait no more. Its worktree is removed only if it holds no work of its own.',
      width,
    );
  ui.dialogs.open(confirm(ui, { title: `Delete the card "${title}"?`, body, verb: 'delete', onYes: remove }));
}

export function dispatch(ui: Ui): Promise<void> {
  return ui.work('Dispatching', async (options) => {
    const { started, startFailures } = await ui.client.call('workboard.cards.dispatch', {}, options);
    const summary = `Started ${count(started.length, 'card')}.`;
    const failures = startFailures.map(({ title, error }) => `"${title}" is blocked: ${error}`);
    if (failures.length > 0) throw new CoppiceError('refused', [summary, ...failures].join('\n'));
    return started.length > 0
      ? summary
      : 'No card can start now. One must be ready, with the cards that it waits for done.';
  });
}
