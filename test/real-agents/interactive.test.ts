import fs from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { attend } from '../engine/agents/scripted.ts';
import { startLive } from '../support/live.ts';
import { addRealAgents, REAL_AGENTS, testWithRealAgents } from '../support/real-agents.ts';
import { World } from '../support/world.ts';

// An agent takes seconds to start, so one scenario shows all that it can.

const test = testWithRealAgents();
const ESC = '\x1b';
const writing = (name, more = '') => `do: run node -e 'fs.writeFileSync("${name}", "")${more}'`;
const REASONS = {
  claude: /credit/i,
  codex: /reported an error/,
  gemini: /key not valid/,
  opencode: /credit/,
};

describe.each(REAL_AGENTS)('%s', (agentId) => {
  test('in a terminal asks, is denied, is interrupted, suggests and fails, and its conversation goes on', async () => {
    const world = new World();
    const settings = await addRealAgents(world);
    world.sh(trusting(world.repo)[agentId] ?? '', world.home);
    const before = settings();
    // Only when told to does opencode ask.
    world.env.OPENCODE_PERMISSION = '{"bash": "ask"}';
    attend(world);
    const task = await startLive(world, `remember plum\n${writing('denied')}`, { agentId });
    const has = (name) => fs.existsSync(`${task.path}/${name}`);
    // A program may ignore a key that comes just after its dialog, and opencode wants a second Esc.
    const pressWhile = async ({ state, turns }, key) => {
      const holds = async () => (await task.row()).turns === turns && (await task.row()).state === state;
      const patience = agentId === 'opencode' && state === 'running' ? 500 : 5000;
      while (await holds()) {
        await task.press(key);
        await vi.waitUntil(async () => !(await holds()), patience).catch(() => {});
      }
    };

    expect(await task.wait(), await task.screen()).toMatchObject({ state: 'waiting', mode: 'terminal' });
    await task.shows('writeFileSync');
    const queued = task.send(writing('started', '; setTimeout(() => {}, 9e4)'));
    await expect.poll(() => world.notices.join()).toContain('Queued');
    await pressWhile({ state: 'waiting', turns: 1 }, ESC);
    expect(await queued, await task.screen()).toMatchObject({ exit: 'keep-alive' });
    expect([has('denied'), has('started')]).toEqual([false, false]);

    await pressWhile({ state: 'waiting', turns: 2 }, '\r');
    await expect.poll(() => has('started')).toBe(true);
    expect((await task.row()).state).toBe('running');
    await pressWhile({ state: 'running', turns: 2 }, ESC);
    expect(await task.wait(), await task.screen()).toMatchObject({ state: 'idle', turns: 2, unseen: true });
    const { turns } = await world.call('worktrees.turns', { id: task.id });
    expect(turns.map(({ files }) => files)).toEqual([[], ['started']]);

    // Gemini takes MCP servers only from its settings.
    if (agentId !== 'gemini') {
      expect(await task.send('do: spawn Tidy'), await task.screen()).toMatchObject({ exit: 'success' });
      expect((await world.call('taskSuggestions.list')).suggestions).toMatchObject([{ title: 'Tidy' }]);
    }

    // Gemini asks what to do about its quota, and Claude Code tries a bad key for minutes.
    const failing = `do: fail ${agentId === 'gemini' ? 401 : 'quota'}`;
    expect(await task.send(failing), await task.screen()).toMatchObject({ exit: 'error' });
    expect(await task.row()).toMatchObject({
      state: 'failed',
      reason: expect.stringMatching(REASONS[agentId]),
    });

    await task.stop();
    world.notices.length = 0;
    expect(await task.send('do: recall plum')).toMatchObject({ exit: 'success' });
    expect(world.notices.join()).toContain('Remembered.');
    await task.open();
    await task.shows('Remembered.');
    // Codex notes there which of its tips it has shown.
    expect(settings().map((text) => (text ? text.replace(/\n\[tui\][\s\S]*/, '') : text))).toEqual(before);
  });
});

/** What each agent stores when its user has said that a repository is trusted. */
const trusting = (repo) => ({
  claude: `sed -i.bak 's|^{|{"projects": {"${repo}": {"hasTrustDialogAccepted": true}},|' .claude.json`,
  codex: `printf '[projects."%s"]\\ntrust_level = "trusted"\\n' "${repo}" >>.codex/config.toml`,
});
