import { expect, test } from 'vitest';
import { Terminal } from '../../support/terminal.ts';
import { World } from '../../support/world.ts';
import { HOLD, release } from '../../tui/open.ts';

async function withUi(prompt) {
  const world = new World();
  world.addShellAgent();
  await world.call('workboard.cards.create', { title: 'A card', status: 'ready', prompt });
  const terminal = new Terminal(world, 'coppice --embedded');
  await terminal.sees('1 Worktrees');
  await expect.poll(() => world.sh('ls scratch || true', world.state)).toContain('-ui');
  const status = async () => (await world.call('workboard.cards.list')).cards[0].status;
  return { world, terminal, status, pid: Number(world.sh('cat "$ROOT/ui.pid"')) };
}

test('with an embedded UI open, dispatch hands it the cards and does not wait', async () => {
  const { world, terminal, status } = await withUi(`${HOLD}; touch x`);
  expect((await world.json(['card', 'dispatch'])).json.started).toMatchObject([{ title: 'A card' }]);
  expect(await status()).toBe('running');
  await terminal.sees('running');
  release(world);
  await expect.poll(status).toBe('review');
});

test.each(['SIGSTOP', 'SIGKILL'])('after %s to the UI, the command does the work itself', async (signal) => {
  const { world, status, pid } = await withUi('touch x');
  process.kill(pid, signal);
  expect((await world.json(['card', 'dispatch'])).json.started).toHaveLength(1);
  expect(await status()).toBe('review');
});
