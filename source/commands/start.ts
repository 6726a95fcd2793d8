import { printableLine } from '../model/text.ts';
import { worktreeReference } from './arguments.ts';
import type { Handler } from './command.ts';

export const start: Handler = async ({ args: [id, name = ''], call }) => {
  const json = await call('commands.start', { id: worktreeReference(id), name });
  const news = json.started
    ? `Started ${name}, with COPPICE_PORT=${json.port}.`
    : `${name} is running already.`;
  return { json, text: () => printableLine(`${news} "coppice attach ${id} --terminal ${name}" shows it.`) };
};

export const stop: Handler = async ({ args: [id, name], call }) => {
  const json = await call('commands.stop', { id: worktreeReference(id), name });
  const idle = name === undefined ? 'No command was running.' : `${name} was not running.`;
  return {
    json,
    text: () => printableLine(json.stopped.length > 0 ? `Stopped ${json.stopped.join(', ')}.` : idle),
  };
};
