import { randomUUID } from 'node:crypto';
import type { Driver } from './driver.ts';
import { driveJsonLines } from './json-lines.ts';

type Block = { type: string; text?: string; name?: string; input?: Record<string, unknown> };
type Event = {
  type: string;
  session_id?: string;
  message?: { content: Block[] };
  result?: string;
};

export const driveClaude: Driver = (turn) => {
  const { conversation, tools } = turn;
  const args = [
    ...['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits'],
    ...(conversation ? ['--resume', conversation] : ['--session-id', randomUUID()]),
    ...(tools ? ['--mcp-config', tools.configFile] : []),
    ...(tools ? ['--allowedTools', `mcp__${tools.name}__spawn_task,mcp__${tools.name}__dismiss_task`] : []),
  ];
  let lastText: string | undefined;
  return driveJsonLines<Event>(turn, args, (event) => {
    // Remembered only once Claude has used it, since resuming an id that it never saw fails.
    if (typeof event.session_id === 'string') turn.rememberConversation(event.session_id);
    if (event.type === 'result' && event.result && event.result !== lastText)
      turn.say('agent', `${event.result}\n`);
    for (const { type, text, name, input } of event.type === 'assistant'
      ? (event.message?.content ?? [])
      : []) {
      if (type === 'text') turn.say('agent', `${text}\n`);
      if (type === 'tool_use')
        turn.say('tool', `${name} ${input?.command ?? input?.file_path ?? input?.pattern ?? ''}\n`);
      lastText = text ?? lastText;
    }
    return ['assistant', 'user', 'system', 'result', 'rate_limit_event'].includes(event.type);
  });
};
