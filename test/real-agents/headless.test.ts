import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { attend, openSession, sendAnswering } from '../engine/agents/scripted.ts';
import { addRealAgents, REAL_AGENTS, testWithRealAgents } from '../support/real-agents.ts';
import { World } from '../support/world.ts';

// An agent takes seconds to start, so each turn here shows as much as it can.

const test = testWithRealAgents();
const COMMAND = `node -e 'fs.writeFileSync("ran", "")'`;
const CONVERSATIONS = '.claude/projects .codex/sessions .codex/*.sqlite* .gemini/tmp .local/share/opencode';

async function start(agentId, { attended = false, permissions = 'edits' } = {}) {
  const world = new World();
  const settings = await addRealAgents(world);
  if (attended) attend(world);
  world.addAgent(agentId, `[agent]\npermissions = "${permissions}"`);
  const session = await openSession(world, { agentId, cwd: world.repo });
  const { path } = session.worktree;
  return { world, session, settings, path, has: (name) => fs.existsSync(`${path}/${name}`) };
}

const script = (...steps) => steps.map((step) => `do: ${step}`).join('\n');

describe.each(REAL_AGENTS)('%s', (agentId) => {
  test('edits, asks, runs, commits and suggests, and its next turn continues', async () => {
    const { world, session, settings, path } = await start(agentId, { attended: true });
    const before = settings();
    const steps = [
      `write ${path}/new.txt hi`,
      `run ${COMMAND}`,
      'run git add -A && git commit -m Work',
      'spawn Tidy',
    ];
    const first = await sendAnswering(world, session, `remember plum\n${script(...steps)}`);
    expect(first).toMatchObject({ exit: 'success', agent: 'Finished.\n' });
    expect(first.tool).toMatch(/new\.txt[\s\S]*writeFileSync/);
    const commands = [
      expect.stringContaining('writeFileSync'),
      expect.stringContaining('git commit -m Work'),
    ];
    expect(first.asked).toEqual(agentId === 'opencode' ? [] : commands);
    expect(world.sh('git show --format=%s --name-only', path)).toBe('Work\n\nnew.txt\nran');
    expect((await world.call('taskSuggestions.list')).suggestions).toMatchObject([{ title: 'Tidy' }]);
    // opencode reports the tokens of a turn's last request only.
    const requests = agentId === 'opencode' ? 1 : 5;
    expect(first.usage).toMatchObject({ inputTokens: 100 * requests, outputTokens: 20 * requests });

    const second = await session.send(script('recall plum'));
    expect(second).toMatchObject({ agent: 'Remembered.\n', usage: { inputTokens: 100, outputTokens: 20 } });
    if (['codex', 'gemini'].includes(agentId)) expect(second.usage.costUsd).toBeUndefined();
    else expect(second.usage.costUsd * 5).toBeCloseTo(first.usage.costUsd, 6);
    const { turns } = await world.call('worktrees.turns', { id: session.worktree.id });
    expect(turns.map(({ files }) => files)).toEqual([['new.txt', 'ran'], []]);
    expect(settings()).toEqual(before);
  });

  test('at the level ask edits nothing unasked, and replaces a conversation that it has lost', async () => {
    const { world, session, path, has } = await start(agentId, { permissions: 'ask' });
    const first = await session.send(`remember plum\n${script(`write ${path}/new.txt hi`)}`);
    expect(first.denied).toEqual([{ title: expect.stringContaining('new.txt') }]);
    expect(has('new.txt')).toBe(false);

    world.sh(`rm -rf ${CONVERSATIONS}`, world.home);
    world.addAgent(agentId, '[agent]');
    expect(await session.send(script('recall plum'))).toMatchObject({
      exit: 'success',
      agent: 'Told again.\n',
      system: expect.stringContaining('begins a new one'),
    });
  });

  test('at the level all asks nobody, and fails when its quota runs out', async () => {
    const { session, has } = await start(agentId, { permissions: 'all' });
    const turn = await session.send(script(`run ${COMMAND}`, 'fail quota'));
    expect([turn.exit, turn.denied, has('ran')]).toEqual(['error', undefined, true]);
    expect(turn.reason).toMatch(new RegExp(`^${agentId} failed: .*(quota|credit)`, 'i'));
  });

  test('fails when it is signed out', async () => {
    const { world, session } = await start(agentId);
    delete world.env.ANTHROPIC_API_KEY;
    delete world.env.GEMINI_API_KEY;
    world.sh('rm .codex/config.toml', world.home);
    const reason = agentId === 'opencode' ? 'failed: .*invalid x-api-key' : 'is not signed in .* Run "';
    expect((await session.send(script('fail 401'))).reason).toMatch(new RegExp(`^${agentId} ${reason}`));
  });
});
