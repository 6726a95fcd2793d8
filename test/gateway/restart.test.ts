import { expect, test, vi } from 'vitest';
import { isAlive } from '../../source/system/process-tree.ts';
import { serve, serveInProcessOfItsOwn, stateOf, WAIT_FOR_GO, waitingAgent } from '../support/gateway.ts';
import { World } from '../support/world.ts';

test.each([
  ['SIGKILL', { signal: 'SIGKILL' }, 'interrupted'],
  ['SIGTERM', { code: 0, stderr: '' }, expect.stringMatching(/stopped|interrupted/)],
])(
  'after %s, sessions, transcripts and work are there, and suggestions are gone',
  async (signal, ending, state) => {
    const world = new World();
    world.addShellAgent();
    const first = await serveInProcessOfItsOwn(world);
    const before = await first.client();
    const { key, worktree } = await before.call('sessions.create', {
      worktree: true,
      message: `echo half >work; ${WAIT_FOR_GO}`,
    });
    await before.call('taskSuggestions.create', {
      title: 't',
      prompt: 'p',
      tldr: 'w',
      cwd: world.repo,
      sessionKey: key,
    });
    const pid = await waitingAgent(world);
    await expect
      .poll(() => before.events.some(({ payload }) => payload.deltaText === 'waiting\n'))
      .toBe(true);

    first.child.kill(signal);
    expect(await first.finished).toMatchObject(ending);
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect((await world.json(['gateway', 'status'])).json).toEqual({ running: false });
    expect((await world.json(['session', 'list'])).json.sessions).toMatchObject([{ key }]);

    const after = await (await serve(world)).client();
    expect(await stateOf(after, key)).toEqual(state);
    expect((await after.call('sessions.transcript', { key })).items.map(({ text }) => text)).toContain(
      'waiting\n',
    );
    expect(await after.call('taskSuggestions.list', {})).toEqual({ suggestions: [] });
    await after.call('sessions.send', { key, message: 'echo rest >>work', wait: true });
    expect(world.sh('cat work', worktree.path)).toBe('half\nrest');
  },
);

test('a stopping gateway answers the calls under way', async () => {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const client = await gateway.client();
  const { key } = await client.call('sessions.create', {});
  const turn = client.call('sessions.send', { key, message: WAIT_FOR_GO, wait: true });
  await waitingAgent(world);
  await gateway.close();
  expect(await turn).toMatchObject({ exit: 'error' });
  await expect.poll(() => client.obstacle('sessions.list')).toMatch(/the gateway is stopping/);
});

test('a gateway collects an idle session by itself', async () => {
  const world = new World();
  world.addShellAgent();
  await world.call('sessions.create', { worktree: true });
  world.daysLater = 8;
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    await serve(world);
    vi.advanceTimersByTime(3_600_000);
  } finally {
    vi.useRealTimers();
  }
  await expect.poll(async () => (await world.records())[0].removedAt).toBeDefined();
});
