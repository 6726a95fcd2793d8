import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { includedFiles } from '../../../source/engine/setup/include.ts';
import { Git } from '../../../source/git/git.ts';
import { DEFAULT_CONFIG } from '../../../source/store/config.ts';
import { World } from '../../support/world.ts';

const filesIn = (world, path) => world.sh('git ls-files --others', path).split('\n').filter(Boolean);

test('only ignored, untracked, real files are copied, with their modes', async () => {
  const world = new World();
  world.sh(String.raw`echo t >tracked.log; git add -f tracked.log; git commit -qm t; echo edit >>tracked.log
    printf '.env*\n!.env.skip\nloose.txt\n*.log\nnotes/**\n' >.worktreeinclude
    echo key >.env; chmod 600 .env; touch .env.skip loose.txt ':odd.log'; ln -s .env .env.link
    mkdir -p notes/deep "$ROOT/outside"; touch notes/deep/n "$ROOT/outside/s"; ln -s "$ROOT/outside" notes/link`);
  const { path } = await world.create();
  expect(filesIn(world, path)).toEqual(['.env', ':odd.log', 'notes/deep/n']);
  expect(world.sh('stat -c %a .env 2>/dev/null || stat -f %Lp .env; cat tracked.log', path)).toBe('600\nt');
});

test("nothing is overwritten, and nothing is written through the worktree's links", async () => {
  const world = new World();
  world.sh(`mkdir "$ROOT/outside"; git switch -qc base; echo theirs >.env; ln -s "$ROOT/outside" notes; git add -f .env notes; git commit -qm x
    git switch -q main; echo mine >.env; mkdir notes; touch notes/n; printf '.env\\nnotes/\\n' >.worktreeinclude`);
  const { path } = await world.create('task', { baseRef: 'base' });
  expect(world.sh('cat .env; ls "$ROOT/outside"', path)).toBe('theirs');
});

test('a cache is entered only by a pattern that names it, and a folder only if a pattern could match in it', async () => {
  const world = new World();
  world.sh(`mkdir -p node_modules/a/b node_modules/.cache notes/far; touch node_modules/a/b/.env node_modules/.cache/x src/.env notes/far/y
    printf '/src/.env\\nnode_modules/.cache/\\n' >.worktreeinclude`);
  const reading = vi.spyOn(fs, 'readdirSync');
  world.defer(() => reading.mockRestore());
  expect(filesIn(world, (await world.create('anchored')).path)).toEqual([
    'node_modules/.cache/x',
    'src/.env',
  ]);
  expect(
    reading.mock.calls.map(([path]) => String(path)).filter((path) => /notes|node_modules\/a/.test(path)),
  ).toEqual([]);
  world.sh('echo .env >.worktreeinclude');
  expect(filesIn(world, (await world.create('bare')).path)).toEqual(['src/.env']);
});

test('the patterns select just what git would', async () => {
  const world = new World();
  const paths = ['x', 'a/x', 'a/y.k', 'a/b/x', 'a/b/c/y.k', 'b/a/x', 'b/y.k', 'X'];
  for (const path of paths) world.write(`${world.repo}/${path}`, '');
  world.sh('git config core.ignorecase false; echo "*" >.git/info/exclude');
  const segments = fc.array(fc.constantFrom('a', 'b', 'c', 'x', '*', '**', '*.k', '?', '[ab]'), {
    minLength: 1,
    maxLength: 3,
  });
  const pattern = fc
    .tuple(fc.constantFrom('', '', '/', '!'), segments, fc.constantFrom('', '', '/'))
    .filter(([, parts]) => !parts.join('/').includes('**/**'))
    .map(([before, parts, after]) => before + parts.join('/') + after);
  const context = { git: Git.using(world.env), config: DEFAULT_CONFIG };
  const property = fc.asyncProperty(fc.array(pattern, { minLength: 1, maxLength: 3 }), async (lines) => {
    world.write(`${world.repo}/.worktreeinclude`, lines.join('\n'));
    const byGit = world
      .sh('git ls-files --others --ignored --exclude-from=.worktreeinclude')
      .split('\n')
      .filter(Boolean);
    expect((await includedFiles(context, world.repo)).sort()).toEqual(byGit.sort());
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});

test('a .worktreeinclude saved on Windows works, or names the cause', async () => {
  const world = new World();
  world.sh('touch .env .env.local');
  world.write(`${world.repo}/.worktreeinclude`, '\ufeff.env\r\n\r\n# note\r\n.env.local  \r\n');
  expect(filesIn(world, (await world.create()).path)).toEqual(['.env', '.env.local']);
  world.write(`${world.repo}/.worktreeinclude`, Buffer.from('\ufeff.env\r\n', 'utf16le'));
  await expect(world.create('wide')).rejects.toThrow('UTF-16');
});

test('scripts run in the worktree, know their places and ports, and a failed teardown only warns', async () => {
  const world = new World();
  const tell = 'echo "$PWD|$OPENCLAW_SOURCE_TREE_PATH|$OPENCLAW_WORKTREE_PATH|$COPPICE_PORT" >>"$ROOT/told"';
  world.addScript('setup', tell);
  world.addScript('teardown', `${tell}; echo still busy; exit 1`);
  const { id, path } = await world.create();
  expect((await world.call('worktrees.remove', { id })).removed).toBe(true);
  expect(world.sh('cat "$ROOT/told"').split('\n')).toEqual(
    Array(2).fill(`${path}|${world.repo}|${path}|20000`),
  );
  expect(world.notices.join()).toMatch(/warning: .*teardown.*\nstill busy/);
});

test('a setup script may leave a server running', async () => {
  const world = new World();
  world.addScript(
    'setup',
    '(until test -e "$ROOT/go" || ! test -d "$ROOT"; do sleep 0.05; done; echo one; echo two >&2; touch "$ROOT/served") &',
  );
  expect((await world.json(['create'])).code).toBe(0);
  world.sh('touch "$ROOT/go"');
  await expect.poll(() => fs.existsSync(`${world.root}/served`)).toBe(true);
});

test('a setup script that is not executable gets a warning', async () => {
  const world = new World();
  world.write(`${world.repo}/.openclaw/worktree-setup.sh`, '#!/bin/sh\nexit 1\n');
  await world.create();
  expect(world.notices.join()).toMatch(/warning: .*worktree-setup.sh is not executable/);
});

test.each([
  ['#!/bin/sh\r\ntrue\r\n', 'CRLF'],
  ['\ufeff#!/bin/sh\ntrue\n', 'byte-order mark'],
  ['#!/no/such/shell\ntrue\n', '/no/such/shell does not exist'],
])('the script %j names its flaw', async (text, cause) => {
  const world = new World();
  world.write(`${world.repo}/.openclaw/worktree-setup.sh`, text, 0o755);
  await expect(world.create()).rejects.toThrow(cause);
});

test('a setup script that leaves changes gets a warning', async () => {
  const world = new World();
  world.addScript('setup', 'touch local.cfg fine.log');
  await world.create();
  expect(world.notices.join()).toContain('The setup script changed local.cfg, which');
});
