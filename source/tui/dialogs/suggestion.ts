import { CoppiceError, describeError } from '../../model/errors.ts';
import type { Suggestion } from '../../model/suggestion.ts';
import { arriveAtSession } from '../actions/jump.ts';
import type { Choice, Dialog } from '../state/dialogs.ts';
import { sessionName } from '../state/rows.ts';
import { accent, chosen, faint } from '../text/line.ts';
import { shortPath } from '../text/path.ts';
import { facts, wrap } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';
import { closing } from './confirm.ts';

const ACTIONS = [
  { key: 's', label: 'Start in worktree', from: 'base' },
  { key: 'b', label: "Start from this session's work", from: 'session' },
  { key: 'x', label: 'Dismiss', from: undefined },
] as const;

/** The prompt for the oldest suggestion that has not been set aside. */
export function nextSuggestion(ui: Ui): Dialog | undefined {
  if (ui.client.obstacle('taskSuggestions.accept')) return undefined;
  const [oldest] = ui.lists.suggestions
    .filter(({ id }) => !ui.setAside.has(id))
    .sort((a, b) => a.createdAt - b.createdAt);
  return oldest && suggestionPrompt(ui, oldest);
}

function suggestionPrompt(ui: Ui, task: Suggestion): Dialog {
  let selected: (typeof ACTIONS)[number] = ACTIONS[2];
  const select = (action = selected) => {
    selected = action;
  };
  const step = (by: number) => () => select(ACTIONS.at((ACTIONS.indexOf(selected) + by) % ACTIONS.length));
  const origin = () => {
    const session = ui.lists.sessions.find(({ key }) => key === task.sessionKey);
    return session ? `${task.agentId}, in ${sessionName(session)}` : task.agentId;
  };
  const choices = (): Choice[] => [
    ...ACTIONS.map((action) => ({ keys: [action.key], label: '', run: () => select(action) })),
    { keys: ['tab', 'right'], label: 'select', run: step(1) },
    { keys: ['shift-tab', 'left'], label: '', run: step(-1) },
    { keys: ['enter'], label: 'confirm', run: closing(ui, () => answer(ui, task, selected.from)) },
    // The others wait too: whoever puts one off does not want the next.
    {
      keys: ['esc'],
      label: 'later',
      run: closing(ui, () => ui.lists.suggestions.map(({ id }) => ui.setAside.add(id))),
    },
  ];
  return {
    title: `Suggested task: ${task.title}`,
    body: (width) => [
      ...facts(
        [
          ['Project', shortPath(task.cwd, ui.host)],
          ['From', origin()],
          ['Reason', task.tldr],
        ],
        width,
      ),
      '',
      // The bar marks the agent's words, which so cannot pass for the choices below.
      ...wrap(task.prompt, width - 2).map((row) => [faint('│ '), row]),
    ],
    foot: () =>
      ACTIONS.map((action) =>
        action === selected
          ? chosen(`❯ ${action.key} ${action.label} `)
          : [accent(`  ${action.key}`), ` ${action.label}`],
      ),
    choices,
    isObsolete: () => !ui.lists.suggestions.some(({ id }) => id === task.id),
  };
}

/** One that fails stays pending, under the badge. */
function answer(ui: Ui, { id: taskId, title }: Suggestion, from: 'base' | 'session' | undefined) {
  ui.setAside.add(taskId);
  const { screen } = ui.view;
  return ui.work(from ? `Starting "${title}"` : `Dismissing "${title}"`, async (options) => {
    if (!from) {
      await ui.client.call('taskSuggestions.dismiss', { taskId }, options);
      return `Dismissed "${title}".`;
    }
    // By then the next suggestion may be on show, so a failure says whose it is.
    const { key } = await ui.client
      .call('taskSuggestions.accept', from === 'base' ? { taskId } : { taskId, from }, options)
      .catch((error) => {
        const { code, message, hint } = describeError(error);
        throw new CoppiceError(code, `"${title}" did not start: ${message}`, hint);
      });
    await arriveAtSession(ui, key, screen);
    return `Started "${title}".`;
  });
}
