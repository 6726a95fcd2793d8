import { expect, test } from 'vitest';
import { huge } from '../../support/huge.ts';
import { picture } from '../../support/picture.ts';
import { startTurns } from '../../support/turns.ts';
import { World } from '../../support/world.ts';
import { isInGit, STEPS, SUBMODULE } from '../snapshots/round-trip.ts';

test("a turn lists the agent's work, committed or not, and none of the person's", async () => {
  const { world, id, sh, send, turns } = await startTurns();
  await send('echo four >>a.txt; git commit -qam four; rm b.txt');
  sh('echo mine >mine');
  await send('echo new >new; exit 1');
  sh('echo more >>mine');
  await world.call('worktrees.checkpoint', { id, label: 'by hand' });
  expect(await turns()).toMatchObject([
    { n: 1, kind: 'turn', files: ['a.txt', 'b.txt'], added: 1, deleted: 1 },
    { n: 2, prompt: 'echo new >new; exit 1', files: ['new'], endedAt: expect.any(Number) },
    { n: 3, kind: 'checkpoint', label: 'by hand', files: ['mine'] },
  ]);
});

test('a checkpoint disturbs nothing, runs no hook, costs no losslessness, and goes with the snapshot', async () => {
  const world = new World();
  const { id, path } = await world.create();
  for (const hook of ['reference-transaction', 'post-index-change'])
    world.write(`${world.repo}/.git/hooks/${hook}`, '#!/bin/sh\ntouch "$ROOT/ran"\n', 0o755);
  world.sh(
    'echo staged >a.txt; git add a.txt; echo more >>a.txt; touch new; git add -N new; rm "$ROOT/ran"',
    path,
  );
  const look = () => [picture(world, path), world.sh('ls -i "$(git rev-parse --git-path index)"', path)];
  const before = look();
  await world.call('worktrees.checkpoint', { id });
  expect(look()).toEqual(before);
  world.sh('test ! -e "$ROOT/ran"; git reset -q --hard', path);
  await world.call('worktrees.remove', { id, ifLossless: true });
  expect((await world.call('worktrees.turns', { id })).turns).toHaveLength(1);
  await world.call('worktrees.purge', { id });
  expect(world.sh('git for-each-ref refs/coppice; ls "$COPPICE_STATE_DIR/checkpoints"')).toBe('');
});

test('a file is read once, however many checkpoints follow', async () => {
  const world = new World();
  // Git passes each file that it reads through this.
  world.sh(`git config filter.lfs.clean 'echo %f >>"$ROOT/read"; cat'; git config filter.lfs.smudge cat
    echo '*.dat filter=lfs' >.git/info/attributes`);
  const { id, path } = await world.create();
  world.sh('echo one >one.dat', path);
  const readBy = async () => {
    world.sh(': >"$ROOT/read"');
    await world.call('worktrees.checkpoint', { id });
    return world.sh('sort -u "$ROOT/read"');
  };
  expect(await readBy()).toBe('one.dat');
  // One that was read in the very moment in which it was written is read again.
  await expect.poll(readBy).toBe('');
  world.sh('echo two >two.dat', path);
  expect(await readBy()).toBe('two.dat');
});

test('checkpoints go on after their ref was deleted, and all their objects collected', async () => {
  const { id, sh, send, rewind, held } = await startTurns();
  await send('echo one >one');
  await send('echo two >two');
  sh(`git update-ref -d refs/coppice/checkpoints/${id}; git gc -q --prune=now`);
  const before = held();
  await send('rm one two');
  await expect(rewind({ to: 1 })).rejects.toThrow('no longer in the repository');
  await rewind();
  expect(held()).toEqual(before);
  sh('git fsck --no-dangling --no-progress');
});

test('a 2 GB file, a provisioned one and an encrypted one stay out of git, are named, and are left alone', async () => {
  const world = new World();
  world.sh(`echo PROVISIONED >.env; echo .env >.worktreeinclude; echo '*.key filter=crypt' >.gitattributes
    git add -A; git commit -qm secrets`);
  const { sh, send, turns, rewind } = await startTurns(world);
  await send(`${huge('huge')}; echo UNENCRYPTED | rev >a.key; git add -f .env; echo small >small`);
  expect(world.notices.join('\n')).toMatch(/Left out of the checkpoint: .*huge \(too large\)/);
  const [{ files, leftOut }] = await turns();
  expect(files).toEqual(['small']);
  expect(leftOut).toEqual([
    { path: '.env', reason: 'provisioned' },
    { path: 'a.key', reason: 'filtered' },
    { path: 'huge', reason: 'too-large' },
  ]);
  expect(isInGit(world, 'DETPYRCNENU')).toBe(false);
  expect(await rewind()).toMatchObject({ files: ['small'], leftAlone: ['a.key', 'huge'] });
  expect(sh('ls .env a.key; find huge -size +2000000k')).toBe('.env\na.key\nhuge');
});

test('a tracked file that outgrows the limit does not look deleted, and a rewind does not cut it back', async () => {
  const { sh, send, turns, rewind } = await startTurns();
  await send('echo draft >grows');
  await send(huge('grows', 'a.txt'));
  expect((await turns())[1]).toMatchObject({ files: [], deleted: 0 });
  expect(await rewind({ to: 0 })).toMatchObject({ leftAlone: ['a.txt', 'grows'] });
  expect(sh('find a.txt grows -size +2000000k')).toBe('a.txt\ngrows');
});

test.each(['merge', 'rebase', 'cherry-pick'])(
  'a %s that stopped at a conflict comes back, and goes on',
  async (verb) => {
    const { sh, send, rewind, held } = await startTurns();
    sh(`${STEPS} diverge`);
    const clean = held();
    await send(`git ${verb} side${verb === 'cherry-pick' ? '^' : ''}`);
    const conflicted = held();
    expect(conflicted.git).toContainEqual(expect.stringMatching(/^u UU .* a.txt$/));
    await rewind();
    expect(held()).toEqual(clean);
    sh('git branch -qD side; git reflog expire --expire=now --all; git gc -q --prune=now');
    await rewind({ to: 1 });
    expect(held()).toEqual(conflicted);
    expect(sh(`echo both >a.txt; git add a.txt; git ${verb} --continue >/dev/null; git status -sb`)).toBe(
      '## openclaw/task',
    );
  },
);

test('what is inside a submodule or another repository is named, and never touched', async () => {
  const world = new World();
  world.sh(STEPS + SUBMODULE);
  const { sh, send, turns, rewind } = await startTurns(world);
  const recorded = sh('git rev-parse :lib');
  await send(`${STEPS} (cd lib; commit lib.txt newer; echo draft >draft); git add lib
    git init -q inner; echo work >inner/work`);
  const [{ files, leftOut }] = await turns();
  expect(files).toEqual(['lib']);
  expect(leftOut.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    'inner repository',
    'lib repository',
  ]);
  expect(await rewind()).toMatchObject({ leftAlone: ['inner', 'lib'] });
  expect(sh('git rev-parse :lib; cat lib/lib.txt lib/draft inner/work')).toBe(
    `${recorded}\nnewer\ndraft\nwork`,
  );
});

test('odd names, odd bytes, a 10 MB line and 5,000 files come back exactly', async () => {
  const { sh, send, turns, rewind } = await startTurns();
  sh('git config core.autocrlf input');
  await send(String.raw`printf 'dos\r\n' >crlf; printf '\0\377' >"$(printf 'bad\377\033[2J\nname')"; touch -- -rf ':(top)*'
    head -c 10000000 /dev/zero | tr '\0' x >line; mkdir many; cd many; seq 5000 | xargs touch`);
  const look = () => sh('find . -type f -exec cksum {} + | sort | cksum');
  const before = look();
  expect((await turns())[0].files).toHaveLength(5005);
  await rewind();
  expect(sh('git status --porcelain; ls')).toBe('a.txt\nb.txt\nsrc');
  await rewind({ to: 1 });
  expect(look()).toBe(before);
});

test('a checkpoint that fails says so, and the turn goes on', async () => {
  const { world, id, sh, send, turns, rewind } = await startTurns();
  sh(`git update-ref refs/coppice/checkpoints/${id}/in-the-way HEAD`);
  expect(await send('touch first')).toMatchObject({ exit: 'success' });
  expect(world.notices).toContainEqual(
    expect.stringMatching(/^warning: No checkpoint was taken before this turn/),
  );
  await expect(rewind()).rejects.toThrow('No checkpoint was taken before turn 1');

  sh(`git update-ref -d refs/coppice/checkpoints/${id}/in-the-way`);
  await send('touch second');
  expect(await turns()).toMatchObject([{ error: expect.any(String) }, { files: ['second'] }]);

  const history = `${world.state}/checkpoints/${id}/history.json`;
  world.write(history, '{"turns":');
  expect(await send('touch third')).toMatchObject({ exit: 'success' });
  expect(sh(`ls first second third | wc -l; cat "${history}"`)).toMatch(/^3\n{"turns":$/);
});
