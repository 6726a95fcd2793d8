import { expect, test } from 'vitest';
import { serve } from '../../support/gateway.ts';
import { KEYS, Terminal } from '../../support/terminal.ts';
import { World } from '../../support/world.ts';
import { ENTER, open } from '../open.ts';

test.each(['operator.read', 'operator.write'])(
  'with %s no key hands the terminal to a program',
  async (scope) => {
    const world = new World();
    const { id } = await world.create('task');
    const gateway = await serve(world);
    const client = await gateway.client({ token: await gateway.tokenFor(scope) });
    await expect(client.call('worktrees.enter', { id })).rejects.toThrow('operator.admin');
    const screen = await open(world, {
      client,
      config: { actions: [{ name: 'mine', key: '#', command: 'true' }] },
    });
    const guests = [];
    screen.terminal.handOver = screen.terminal.attach = (guest) => guests.push(guest);
    await screen.sees(/❯ +task.*clean/);
    for (const keys of ['e', 't', 'a', '#', `:mine${ENTER}`, ENTER]) {
      screen.store.messages.clear();
      screen.press(keys);
      await screen.sees('operator.admin');
    }
    expect(guests).toEqual([]);
    expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
  },
);

test("what a write token chose reaches an admin's action as text, in the worktree's own environment", async () => {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const client = await gateway.client({ token: await gateway.tokenFor('operator.write') });
  const baseRef = 'main^{/.|$(touch ran)`touch ran`}';
  const { path } = await client.call('worktrees.create', { repoRoot: world.repo, name: 'task', baseRef });
  const report = 'echo $COPPICE_BASE; git rev-parse --show-toplevel; echo "[$VIRTUAL_ENV$NODE_ENV]"';
  world.write(
    `${world.state}/config.toml`,
    `[[actions]]\nname = "facts"\nkey = "#"\npause = true\ncommand = '${report}'\n`,
  );
  const env = {
    GIT_DIR: `${world.repo}/.git`,
    GIT_WORK_TREE: world.repo,
    VIRTUAL_ENV: `${world.repo}/.venv`,
  };
  const terminal = new Terminal(world, 'coppice', { env, cols: 200 });
  await terminal.sees(/❯ +task/);
  terminal.press('#');
  await terminal.sees('Press enter to go back');
  expect(terminal.screen).toContain(`${baseRef}\n${path}\n[]`);
  terminal.press(KEYS.enter);
  await terminal.sees(/task.*clean/);
  expect(world.sh('find "$ROOT" -name ran')).toBe('');
});

test('an action knows the target, even if its key comes before the status of the row', async () => {
  const world = new World();
  await world.create('task');
  const screen = await open(world, { config: { actions: [{ name: 'mine', key: '#', command: 'true' }] } });
  const guests = [];
  screen.terminal.handOver = async ({ env }) => void guests.push(env);
  screen.press('#');
  await expect.poll(() => guests).toMatchObject([{ COPPICE_NAME: 'task', COPPICE_TARGET: 'main' }]);
});
