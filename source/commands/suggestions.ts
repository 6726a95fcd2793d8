import { CoppiceError } from '../model/errors.ts';
import { columns } from './columns.ts';
import type { Handler, Invocation } from './command.ts';

export const list: Handler = async ({ call, connect }) => {
  const json = await call('taskSuggestions.list', {});
  const rows = json.suggestions.map(({ id, title, cwd, tldr }) => [id.slice(0, 13), title, cwd, tldr]);
  const none =
    (await connect()).connection.mode === 'embedded'
      ? 'No gateway is in use, and a UI without one keeps its suggestions to itself.'
      : 'No suggestions.';
  return {
    json,
    text: () => (rows.length > 0 ? columns([['TASK', 'TITLE', 'PROJECT', 'WHY'], ...rows]) : none),
  };
};

/** TASK may be the start of an id. */
async function taskIdOf({ args: [task = ''], call }: Invocation): Promise<string> {
  const matches = (await call('taskSuggestions.list', {})).suggestions.filter(
    ({ id }) => task !== '' && id.startsWith(task),
  );
  if (matches.length <= 1) return matches[0]?.id ?? task;
  throw new CoppiceError(
    'ambiguous',
    `"${task}" matches several suggestions: ${matches.map(({ id }) => id).join(', ')}`,
  );
}

export const accept: Handler = async (invocation) => {
  const json = await invocation.call('taskSuggestions.accept', { taskId: await taskIdOf(invocation) });
  return { json, text: () => `Started ${json.key}` };
};

export const dismiss: Handler = async (invocation) => {
  const json = await invocation.call('taskSuggestions.dismiss', { taskId: await taskIdOf(invocation) });
  return { json, text: () => (json.dismissed ? 'Dismissed.' : 'There is no such suggestion waiting.') };
};
