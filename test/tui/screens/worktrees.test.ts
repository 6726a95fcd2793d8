import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { BACK_TAB, ENTER, ESC, HOLD, open, release, TAB, withCommit } from '../open.ts';

test('every empty screen says what to do next', async () => {
  const screen = await open(new World());
  await screen.sees(/embedded.*No tasks yet.*Press n/s);
  for (const [key, advice] of Object.entries({
    2: 'No snapshots',
    3: 'No cards',
  })) {
    screen.press(key);
    await screen.sees(new RegExp(`${advice}.*Press`, 's'));
  }
});

test('rows are grouped by owner, and o goes to the owner and back', async () => {
  const world = new World();
  world.addShellAgent();
  await world.create('by-hand');
  await world.call('workboard.cards.create', { title: 'A card', prompt: 'echo x >x', status: 'ready' });
  await world.call('workboard.cards.dispatch', { wait: true });
  await world.call('sessions.create', { worktree: true, worktreeName: 'talk' });
  const screen = await open(world);
  await screen.sees(/Session\n❯ +talk.*Workboard\n +wb-\w+ A card +my repo +! done.*Manual\n +by-hand/s);
  screen.press('jo');
  await screen.sees('❯A card');
  screen.press('1Go');
  await screen.sees('by-hand was made by hand');
});

test('a detail that is scrolled sideways says so', async () => {
  const world = new World();
  world.sh('echo 0123456789abcdefghijklmnopqrstuvwxyz >>a.txt', (await world.create()).path);
  const screen = await open(world);
  await screen.sees('+0123456789');
  screen.press('l');
  await screen.sees(/from column \d+/);
  await screen.lacks('+0123456789');
  screen.press('h');
  await screen.lacks('from column');
});

test('what another process does appears by itself', async () => {
  const world = new World();
  const screen = await open(world);
  const { id, path } = await world.create('news');
  await screen.sees(/news.*○ clean/);
  world.sh('echo four >>a.txt', path);
  await screen.sees(/news.*\* dirty +\+1 -0.*\+four/s);
  await world.call('worktrees.remove', { id });
  await screen.sees('No tasks yet');
});

test('tab goes through the diff, the commits and the facts', async () => {
  const world = new World();
  await withCommit(world, 'work');
  const screen = await open(world, { width: 160, height: 45 });
  await screen.sees(/│ work · openclaw\/work → main.*↑1.*\+work/s);
  screen.press(BACK_TAB, BACK_TAB);
  await screen.sees('Add work · Tester');
  screen.press(TAB);
  await screen.sees(/main: 1 commit ahead.*Size +[\d.]+ KiB/s);
});

test('a turn in another process shows as running, with its output live', async () => {
  const world = new World();
  world.addShellAgent();
  await world.call('sessions.create', {
    worktree: true,
    message: `echo fir''st; ${HOLD}; echo sec''ond; sleep 600`,
  });
  const screen = await open(world);
  await screen.sees(/● running.*first/s);
  release(world);
  await screen.sees('second');
});

test('a coming conflict marks both rows, names the file, and goes when it is mended', async () => {
  const world = new World();
  const paths = [];
  for (const name of ['one', 'other']) paths.push((await world.create(name)).path);
  for (const path of paths) world.sh('pwd >b.txt', path);
  const screen = await open(world);
  await screen.sees(/other.*⚡.*\n.*one.*⚡[\s\S]*would conflict with one: b.txt/);
  world.sh('git checkout b.txt', paths[1]);
  await screen.lacks('⚡');
});

test('the filter narrows the rows, and keys typed into it do nothing else', async () => {
  const world = new World();
  for (const name of ['dq-fix', 'other']) await world.create(name);
  const screen = await open(world);
  screen.press('/dq', ENTER);
  await screen.sees(/❯ +dq-fix.*filter: dq/s);
  expect(screen.text()).not.toContain('other');
  screen.press('/zz', ENTER);
  await screen.sees('Nothing matches "dqzz"');
  screen.press(ESC);
  await screen.sees('other');
  expect(screen.terminal.hasQuit).toBe(false);
});

test('y copies the path, or those of the marked rows', async () => {
  const world = new World();
  const [older, newer] = [await world.create('older'), await world.create('newer')];
  const screen = await open(world);
  screen.press('y  y');
  expect(screen.terminal.copied).toEqual([newer.path, `${newer.path}\n${older.path}`]);
});

test('a diff of 50,000 lines is counted whole, and its preview scrolls by file and to its end', async () => {
  const world = new World();
  world.sh('seq 100 | sed s/^/b/ >b.new; seq 50000 >long.txt', (await world.create()).path);
  const screen = await open(world);
  await screen.sees(/\+50100 -0.*2 files \+50100/s);
  screen.press('z]]');
  await screen.sees(/long.txt.*\n +1 \+1\n/);
  screen.press('G');
  await screen.sees(/\+2900\n.*More lines/);
});

test('control and bidi characters are shown harmlessly, and wide ones keep the columns', async () => {
  const world = new World();
  world.sh('git clone -q . "$ROOT/日本語"');
  await world.create('plain');
  const { path } = await world.create('wide', { repoRoot: `${world.root}/日本語` });
  world.write(`${path}/odd.txt`, `\x1b[2Jgone\u202eback\n${'語'.repeat(100)}\n`);
  const screen = await open(world);
  await screen.sees(/dirty.*clean.*\+␛\[2Jgone<U\+202E>back/s);
  const lines = screen.text().split('\n');
  const columnOf = (word) => stringWidth(lines.find((line) => line.includes(word)).split(word)[0]);
  expect(columnOf('* dirty')).toBe(columnOf('○ clean'));
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
  expect(lines).toHaveLength(24);
});

test('an unmanaged worktree is mentioned, and can be adopted', async () => {
  const world = new World();
  world.sh('git worktree add -q "$ROOT/mine" -b mine');
  const screen = await open(world);
  await screen.sees('1 git worktree not managed');
  screen.press('A', ENTER);
  await screen.sees(/❯ +mine.*Adopted mine/s);
  expect(screen.text()).not.toContain('not managed');
});

test('a damaged registry is reported, not shown as empty', async () => {
  const world = new World();
  await world.create();
  world.write(`${world.state}/registry.json`, '{');
  await (await open(world)).sees(/cannot be read.*doctor/s);
});

test('the activity screen logs each stage as it ends', async () => {
  const world = new World();
  const { id } = await world.create('logged');
  const screen = await open(world);
  screen.press('4');
  await screen.sees(/✓ create +logged +[\d.]+ m?s/);
  await world.call('worktrees.remove', { id });
  await screen.sees(/✓ snapshot +logged/);
});
