import { CoppiceError, describeError } from '../../../model/errors.ts';
import type { Suggestion } from '../../../model/suggestion.ts';
import { arriveAtSession } from '../../actions/jump.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Choice, Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import { closing } from '../confirm/index.tsx';
import { ANSWERS, SuggestionBox } from './suggestion-box.tsx';

/** The ids of those that have been answered or left pending, and so do not come up by themselves. */
const setAside = () => new Set<string>();

export const askAgain = (store: Store) => store.stateOf(setAside).clear();

/** The prompt for the oldest suggestion that has not been set aside. */
export function nextSuggestion(store: Store): Dialog | undefined {
  if (store.client.obstacle('taskSuggestions.accept')) return undefined;
  const [oldest] = store.lists.suggestions
    .filter(({ id }) => !store.stateOf(setAside).has(id))
    .sort((a, b) => a.createdAt - b.createdAt);
  return oldest && suggestionPrompt(store, oldest);
}

function suggestionPrompt(store: Store, task: Suggestion): Dialog {
  let selected: (typeof ANSWERS)[number] = ANSWERS[2];
  const select = (action = selected) => {
    selected = action;
  };
  const step = (by: number) => () => select(ANSWERS.at((ANSWERS.indexOf(selected) + by) % ANSWERS.length));
  const choices = (): Choice[] => [
    ...ANSWERS.map((action) => ({ keys: [action.key], label: '', run: () => select(action) })),
    { keys: ['tab', 'right'], label: 'select', run: step(1) },
    { keys: ['shift-tab', 'left'], label: '', run: step(-1) },
    { keys: ['enter'], label: 'confirm', run: closing(store, () => answer(store, task, selected.from)) },
    // The others wait too: whoever puts one off does not want the next.
    {
      keys: ['esc'],
      label: 'later',
      run: closing(store, () => store.lists.suggestions.map(({ id }) => store.stateOf(setAside).add(id))),
    },
  ];
  return {
    render: () => <SuggestionBox task={task} selected={selected} />,
    choices,
    isObsolete: () => !store.lists.suggestions.some(({ id }) => id === task.id),
  };
}

/** One that fails stays pending, under the badge. */
function answer(store: Store, { id: taskId, title }: Suggestion, from: 'base' | 'session' | undefined) {
  store.stateOf(setAside).add(taskId);
  const { screen } = store.view;
  return runJob(store, from ? `Starting "${title}"` : `Dismissing "${title}"`, async (options) => {
    if (!from) {
      await store.client.call('taskSuggestions.dismiss', { taskId }, options);
      return `Dismissed "${title}".`;
    }
    // By then the next suggestion may be on show, so a failure says whose it is.
    const { key } = await store.client
      .call('taskSuggestions.accept', from === 'base' ? { taskId } : { taskId, from }, options)
      .catch((error) => {
        const { code, message, hint } = describeError(error);
        throw new CoppiceError(code, `"${title}" did not start: ${message}`, hint);
      });
    await arriveAtSession(store, key, screen);
    return `Started "${title}".`;
  });
}
