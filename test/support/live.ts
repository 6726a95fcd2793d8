import { join } from 'node:path';
import { expect } from 'vitest';
import { PROJECT } from './world.ts';

export const LIVE_AGENT = join(PROJECT, 'fixtures/agents/live-agent.sh');

/** Makes the default agent one that runs its prompts as shell scripts, headless or in a terminal. */
export function addLiveAgent(world, more = '') {
  world.addAgent(
    'main',
    `[agent]\ncommand = ["sh"]\ninteractive = ["bash", "${LIVE_AGENT}", "{prompt}"]\n${more}`,
  );
}

/** Starts a task whose agent lives in a terminal. */
export async function startLive(world, message, params = {}) {
  const created = await world.call('sessions.create', {
    cwd: world.repo,
    worktree: true,
    worktreeName: 'task',
    mode: 'terminal',
    message,
    ...params,
  });
  const { key } = created;
  const screen = async () => (await world.call('terminals.screen', { id: key })).lines.join('\n');
  return {
    ...created,
    ...created.worktree,
    screen,
    shows: (text) => expect.poll(screen).toMatch(text),
    row: async () => (await world.call('sessions.list')).sessions.find((row) => row.key === key),
    wait: () => world.call('sessions.wait', { key, timeoutSeconds: 60 }),
    send: (prompt) => world.call('sessions.send', { key, message: prompt, wait: true }),
    press: (text) => world.call('terminals.type', { id: key, text }),
    stop: () => world.call('sessions.stop', { key }),
    open: (terminal?) => world.call('sessions.open', { id: key, terminal }),
  };
}
