import { cardPriority, cardStatus } from '../model/card.ts';
import { count, printable, printableLine } from '../model/text.ts';
import { absolute, oneOf, shellFolder } from './arguments.ts';
import { whileAnswering } from './ask.ts';
import { columns } from './columns.ts';
import type { Handler } from './command.ts';
import { permissionsOf } from './session-arguments.ts';

export const add: Handler = async ({ args: [title = ''], flags, call, host }) => {
  const json = await call('workboard.cards.create', {
    title,
    status: 'ready',
    prompt: flags.prompt,
    agentId: flags.agent,
    after: flags.after,
    permissions: permissionsOf(flags),
    priority:
      flags.priority === undefined ? undefined : oneOf('--priority', flags.priority, cardPriority.options),
    workspace: flags.repo === undefined ? undefined : { kind: 'worktree', path: absolute(flags.repo) },
    fallbackCwd: shellFolder(host.env),
    baseRef: flags.branch,
  });
  return { json, text: () => `Added ${json.card.id}. "coppice card dispatch" starts it.` };
};

export const list: Handler = async ({ call }) => {
  const json = await call('workboard.cards.list', {});
  const rows = json.cards.map(({ id, status, priority, after, title, reason, workspace }) => [
    id,
    status,
    priority,
    after.join(' '),
    workspace?.sourcePath ?? workspace?.path ?? '',
    reason ? `${title} (${reason.split('\n')[0]})` : title,
  ]);
  const header = ['CARD', 'STATUS', 'PRIORITY', 'AFTER', 'REPOSITORY', 'TITLE'];
  return {
    json,
    text: () =>
      rows.length > 0 ? columns([header, ...rows]) : 'No cards. "coppice card add TITLE" adds one.',
  };
};

export const move: Handler = async ({ args: [id = '', status = ''], call }) => {
  const json = await call('workboard.cards.move', {
    id,
    status: oneOf('STATUS', status, cardStatus.options),
  });
  return { json, text: () => printableLine(`${json.card.title}: ${json.card.status}`) };
};

export const remove: Handler = async ({ args: [id = ''], call }) => {
  const json = await call('workboard.cards.delete', { id });
  const kept = json.worktreePreserved && ` Its worktree stays at ${json.worktreePreserved.path}`;
  return { json, text: () => printable(`Deleted the card.${kept ?? ''}`) };
};

export const dispatch: Handler = async (invocation) => {
  const { flags, call, connect } = invocation;
  // The runs of an embedded dispatch would end with this process: a UI takes them, or else it waits.
  const wouldEnd = !flags.wait && (await connect()).connection.mode === 'embedded';
  const how = wouldEnd ? { wait: true, preferUi: !flags.embedded } : { wait: flags.wait };
  const start = () => call('workboard.cards.dispatch', how);
  const isAsked = how.wait && invocation.isAtTerminal();
  const json = await (isAsked
    ? whileAnswering(invocation, ({ cardId }) => cardId !== undefined, start)
    : start());
  const failures = json.startFailures.map(({ title, error }) =>
    printableLine(`Could not start ${title}: ${error}`),
  );
  const waiting = (await call('workboard.cards.list', {})).cards.filter(({ status }) => status === 'ready');
  const rest = waiting.length > 0 ? ` ${count(waiting.length, 'ready card')} must wait for others.` : '';
  return {
    json,
    text: () => [`Started ${count(json.started.length, 'card')}.${rest}`, ...failures].join('\n'),
  };
};
