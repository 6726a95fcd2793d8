import type { Driver, Tools } from './driver.ts';
import { driveJsonLines } from './json-lines.ts';

type Item = {
  type: string;
  text?: string;
  message?: string;
  command?: string;
  tool?: string;
  changes?: { path: string }[];
};
type Event = {
  type: string;
  thread_id?: string;
  item?: Item;
  message?: string;
  error?: { message?: string };
};

export const driveCodex: Driver = (turn) => {
  const { conversation, tools } = turn;
  const args = [
    ...['exec', '--json', '-s', 'workspace-write'],
    ...(tools ? serverSettings(tools) : []),
    ...(conversation ? ['resume', conversation] : []),
    '-',
  ];
  return driveJsonLines<Event>(turn, args, ({ type, thread_id, item, message, error }) => {
    if (typeof thread_id === 'string') turn.rememberConversation(thread_id);
    const done = type === 'item.completed' ? item : undefined;
    const action = done?.command ?? done?.tool ?? done?.changes?.map(({ path }) => `edit ${path}`).join('\n');
    const problem = message ?? error?.message ?? done?.message;
    if (done?.type === 'agent_message') turn.say('agent', `${done.text}\n`);
    if (action) turn.say('tool', `${action}\n`);
    if (problem) turn.say('agent', `${problem}\n`);
    return /^(thread\.|turn\.|item\.|error$)/.test(type);
  });
};

/** Each value is TOML, whose strings and arrays JSON's also are. */
function serverSettings({ name, command, args, env }: Tools): string[] {
  const variables = Object.entries(env).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const settings = {
    command: JSON.stringify(command),
    args: JSON.stringify(args),
    env: `{${variables.join(',')}}`,
    // Nobody can approve a call in `codex exec`. This covers our two tools only.
    default_tools_approval_mode: '"approve"',
  };
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `mcp_servers.${name}.${key}=${value}`]);
}
