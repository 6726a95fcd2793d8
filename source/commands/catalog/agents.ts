import { type Command, from } from '../command.ts';

const sessions = from(() => import('../sessions.ts'));
const suggestions = from(() => import('../suggestions.ts'));

export const AGENTS: Command[] = [
  {
    name: 'run',
    args: ['[PROMPT]'],
    takesCommand: true,
    flags: ['repo', 'agent', 'base-ref', 'merge', 'cleanup'],
    summary: 'Run an agent or a command once, in a worktree of its own',
    example: 'coppice run --merge "fix the flaky test"',
    load: sessions('run'),
  },
  {
    name: 'session create',
    flags: ['agent', 'repo', 'name', 'base-ref'],
    summary: 'Begin a conversation that owns a worktree',
    example: 'coppice session create --agent claude --name search',
    prefersGateway: true,
    load: sessions('create'),
  },
  {
    name: 'session list',
    summary: 'List sessions',
    example: 'coppice session list',
    prefersGateway: true,
    load: sessions('list'),
  },
  {
    name: 'session send',
    args: ['KEY', 'PROMPT'],
    summary: 'Take a turn, and stream it until it ends',
    example: 'coppice session send search "add a test"',
    prefersGateway: true,
    load: sessions('send'),
  },
  {
    name: 'session log',
    args: ['KEY'],
    summary: 'Print the transcript',
    example: 'coppice session log search',
    prefersGateway: true,
    load: sessions('log'),
  },
  {
    name: 'session stop',
    args: ['KEY'],
    summary: 'End the running turn, and keep its work',
    example: 'coppice session stop search',
    prefersGateway: true,
    load: sessions('stop'),
  },
  {
    name: 'session delete',
    args: ['KEY'],
    summary: 'Delete a session, and its worktree if that is lossless',
    example: 'coppice session delete search',
    prefersGateway: true,
    load: sessions('remove'),
  },
  {
    name: 'suggestion list',
    summary: 'List the tasks that agents have suggested',
    example: 'coppice suggestion list',
    prefersGateway: true,
    load: suggestions('list'),
  },
  {
    name: 'suggestion accept',
    args: ['TASK'],
    summary: 'Start a suggested task in a new session',
    example: 'coppice suggestion accept task_3f9a',
    prefersGateway: true,
    load: suggestions('accept'),
  },
  {
    name: 'suggestion dismiss',
    args: ['TASK'],
    summary: 'Drop a suggested task',
    example: 'coppice suggestion dismiss task_3f9a',
    prefersGateway: true,
    load: suggestions('dismiss'),
  },
  {
    name: 'mcp',
    summary: 'Serve spawn_task and dismiss_task to an agent, over MCP on stdin and stdout',
    example: 'coppice mcp',
    load: from(() => import('../mcp.ts'))('mcp'),
  },
];
