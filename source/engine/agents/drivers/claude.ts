import { randomUUID } from 'node:crypto';
import { ClaudeTurn } from './claude-turn.ts';
import { runDialogue } from './dialogue.ts';
import { type Driver, type Launch, TOOL_NAMES, type Tools, type Turn } from './driver.ts';

export const driveClaude: Driver = async (turn) => {
  const { conversation } = turn;
  let claude: ClaudeTurn | undefined;
  const attempt = () =>
    runDialogue(turn, launchOf(turn), (peer) => {
      claude = new ClaudeTurn(turn, peer);
      return claude;
    });
  const outcome = await attempt();
  // When it cannot resume, it ends before its first step. If a new conversation fails too, the old one is kept.
  const isLost = outcome.kind === 'failed' && claude?.hasEndedUnbegun && conversation.id !== undefined;
  if (!isLost) return outcome;
  conversation.lose(claude?.error ?? 'it could not resume it');
  return attempt();
};

function launchOf({ conversation: { id }, level, tools }: Turn): Launch {
  return {
    args: [
      ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
      ...['--permission-mode', level === 'ask' ? 'default' : 'acceptEdits'],
      ...['--permission-prompt-tool', 'stdio'],
      // The one needs more than a yes or a no. The other would move the work to where no merge looks.
      ...['--disallowedTools', 'AskUserQuestion,EnterWorktree'],
      ...(id ? ['--resume', id] : ['--session-id', randomUUID()]),
      ...(tools ? toolFlags(tools) : []),
    ],
    env: { CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
  };
}

export function toolFlags({ name, command, args, env }: Tools): string[] {
  // Otherwise the model sees only the tools' names until it searches for them.
  const mcpServers = { [name]: { command, args, env, alwaysLoad: true } };
  const allowed = TOOL_NAMES.map((tool) => `mcp__${name}__${tool}`);
  return ['--mcp-config', JSON.stringify({ mcpServers }), '--allowedTools', allowed.join(',')];
}
