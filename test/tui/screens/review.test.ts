import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serve } from '../../support/gateway.ts';
import { World } from '../../support/world.ts';
import { ENTER, ESC, open, TAB, withCommit } from '../open.ts';

const BEFORE = `import { lookUp } from './users.ts';

/** Whether a password is the user's. */
export function check(name: string, password: string): boolean {
  const user = lookUp(name);
  return user.password !== password;
}

${Array.from({ length: 30 }, (_, n) => `export const limit${n} = ${n};`).join('\n')}

export const GREETING = 'Hello';
`;
const AFTER = BEFORE.replace(
  '  return user.password !== password;',
  "  if (!user) throw new Error('There is nobody of that name, so no password can be the right one.');\n  return user.password === password;",
).replace('Hello', 'こんにちは\x1b[2J\u202e');

async function reviewing(size = {}) {
  const world = new World();
  world.addShellAgent();
  world.write(join(world.repo, 'src/login.ts'), BEFORE);
  world.write(join(world.root, 'after'), AFTER);
  world.sh('git add -A; git commit -qm login');
  const { key, worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'login' });
  const message = String.raw`cp "$ROOT/after" src/login.ts; git mv a.txt moved.txt; chmod +x b.txt; printf 'a\0' >logo.png`;
  await world.call('sessions.send', { key, message, wait: true });
  world.sh(
    String.raw`echo '{ "lockfileVersion": 3 }' >package-lock.json; printf 'dos\r\n' >src/new.txt`,
    worktree.path,
  );
  const screen = await open(world, size);
  await screen.sees('r review');
  screen.press('r');
  await screen.sees('0/6 viewed');
  return { world, screen, ...worktree };
}

// A step is the name of its frame (none if it is only on the way), its keys, and what shows once it is complete.
const TOUR = [
  ['The first screen', '', 'viewed'],
  ['Commenting on a range', 'nvjjcWhy throw?', 'Why throw?'],
  ['A comment', ENTER, /^(?!.*Adding).*i sends 1 comment/s],
  ['More context', '+', 'limit5'],
  ['Searching', '/greet', '/ greet'],
  ['Discarding', `${ENTER}d`, 'Discard 1 hunk'],
  ['Sending', 'ni', 'Send 1 comment'],
  ['', 'n', 'search: greet'],
  ['', ESC, /^(?!.*search:)/s],
  ['A viewed file, and those in words', ' ', '1/6 viewed'],
  ['The list of files', `${TAB}j`, '❯ M b.txt'],
  ['', `${ENTER}s`, /uncommitted · 6 files/],
  ['One turn', 's', /turn 1 of 1 · 4 files/],
  ['', 's', /since review · 6 files/],
  ['Nothing since the review', 'f', /^(?!.*Finishing).*no change here.*reviewed up to here/s],
];

describe.each([
  [80, 24],
  [160, 45],
])('at %i×%i', (width, height) => {
  test('the frames of a review are as recorded', async () => {
    const { screen } = await reviewing({ width, height });
    const frames = [];
    for (const [name, keys, shown] of TOUR) {
      screen.press(keys);
      await screen.sees(shown);
      if (name) frames.push(`=== ${name}\n${screen.text().replace(/ +$/gm, '')}\n`);
    }
    await expect(frames.join('\n')).toMatchFileSnapshot(`../frames/review-${width}x${height}.txt`);
  });
});

test('the diff holds still until asked, and a discard is undone', async () => {
  const { world, screen, path } = await reviewing();
  screen.press(']', ' ');
  await screen.sees('1/6 viewed');
  world.sh('echo later >src/new.txt', path);
  screen.press('g');
  await screen.sees('There is a newer diff. R shows it.');
  expect(screen.text()).toContain('1/6 viewed');
  screen.press('f');
  await screen.sees('has changed since this diff was read');
  screen.press('m');
  await screen.sees('A merge would land the newer diff');
  screen.press('R');
  await screen.sees('0/6 viewed');

  screen.press('ndy');
  await screen.sees(/^(?!.*nobody).*Discarded 1 hunk/s);
  expect(world.sh('git diff --numstat src/login.ts', path)).toBe('1\t1\tsrc/login.ts');
  screen.press('u');
  await screen.sees(/nobody.*Undid the discard/s);
});

test('the editor opens at the line, and comments reach the agent', async () => {
  const { world, screen } = await reviewing();
  const guests = [];
  screen.terminal.handOver = async ({ args }) => guests.push(args.slice(-2)) && 0;
  screen.press('nje');
  await expect.poll(() => guests).toEqual([['+6', './src/login.ts']]);
  await expect.poll(() => screen.store.view.isHandedOver).toBe(false);

  world.addAgent('main', `[agent]\ncommand = ["sh", "-c", 'cat >"$ROOT/prompt"']\n`);
  screen.press(`kcKeep this${ENTER}`);
  await screen.sees('i sends 1 comment');
  screen.press('iy');
  await screen.sees(/deleted · sent.*Sent 1 comment/s);
  await expect
    .poll(() => world.sh('cat "$ROOT/prompt" || true'))
    .toMatch(
      /src\/login.ts:6 \(lines that were deleted.*\n> {3}return user.password !== password;\n\nKeep this/,
    );
});

test("c on a file's header comments on its first changed line, if it shows one", async () => {
  const { screen } = await reviewing();
  screen.press('c');
  await screen.sees('Comment on src/login.ts:6');
  screen.press(ESC);
  await screen.sees('c comment');
  screen.press(']]c');
  await screen.sees('Move to a line of code first.');
});

test('a merge ends the review', async () => {
  const world = new World();
  await withCommit(world, 'task');
  const screen = await open(world);
  screen.press('r');
  await screen.sees('0/1 viewed');
  screen.press('m');
  await screen.sees('merges cleanly');
  screen.press('y');
  await screen.sees(/No tasks.*Merged/s);
  expect(world.sh('git show main:task.txt')).toBe('task');
});

test('a token that only reads gets the whole diff, its context and its comments from a gateway', async () => {
  const world = new World();
  world.sh('seq -f "line %g" 20 >f; git add f; git commit -qm f');
  const { id, path } = await world.create();
  world.sh('echo last >>f', path);
  await world.call('comments.add', { id, file: 'f', line: 21, text: 'Why last?' });
  const gateway = await serve(world);
  const client = await gateway.client({ token: await gateway.tokenFor('operator.read') });
  const screen = await open(world, { client });
  screen.press('r');
  await screen.sees(/17 lines.*\+last.*Why last\?/s);
  screen.press('n+');
  await screen.sees('line 17');
  screen.press('c');
  await screen.sees('The token lacks the scope operator.write');
  screen.press('d');
  await screen.sees('The token lacks the scope operator.admin');
  screen.press(' ');
  await screen.sees('1/1 viewed');
});

test('5,000 files and a line of 10 MB can be read to their ends', async () => {
  const world = new World();
  const { path } = await world.create();
  world.sh(
    String.raw`mkdir many; for n in $(seq 1000 5998); do echo "file $n" >many/$n; done
    head -c 10000000 /dev/zero | tr '\0' x >long.js`,
    path,
  );
  const screen = await open(world);
  screen.press('r');
  await screen.sees(/5000 files.*A large file, 9.5 MiB/s);
  screen.press(ENTER);
  await screen.sees(/x… 9999\d+ more characters/);
  screen.press('G');
  await screen.sees(/5000 of 5000.*❯ +1 \+file 5998/s);
});
