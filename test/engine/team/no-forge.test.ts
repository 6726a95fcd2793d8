import { join } from 'node:path';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { withCommit } from '../../tui/open.ts';

test('with neither program, create pushes and gives the address at which to open one', async () => {
  const world = new World();
  world.addOrigin();
  const { id, branch } = await withCommit(world, 'task');
  const empty = await world.create('empty');
  // The machine may have a gh of its own, which no test may run.
  world.sh(
    'mkdir "$ROOT/bin"; for name in bash sh git find rm; do ln -s "$(command -v $name)" "$ROOT/bin"; done',
  );
  world.env.PATH = join(world.root, 'bin');
  const create = (params) =>
    world.service().invoke('pullRequests.create', params, { scopes: ['operator.admin'] });
  await expect(create({ id: empty.id })).rejects.toThrow('has no commit that main lacks');
  await expect(create({ id, into: '--all' })).rejects.toMatchObject({ code: 'invalid-params' });
  await expect(create({ id, title: 'two\nlines' })).rejects.toMatchObject({ code: 'invalid-params' });
  world.write(
    join(world.root, 'bin/ssh'),
    '#!/bin/sh\n[ "$*" = "-G work" ] && echo hostname github.com\n',
    0o755,
  );
  const pages = {
    'work:acme/shop': 'https://github.com/acme/shop/compare/main...openclaw/task?expand=1',
    'git@github.com:acme/shop.git': 'https://github.com/acme/shop/compare/main...openclaw/task?expand=1',
    'https://me:secret@gitlab.com/acme/web/shop':
      'https://gitlab.com/acme/web/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=openclaw%2Ftask&merge_request%5Btarget_branch%5D=main',
    'https://code.example.invalid/acme/shop': 'https://code.example.invalid/acme/shop',
    [join(world.root, 'origin.git')]: undefined,
  };
  for (const [remote, url] of Object.entries(pages)) {
    world.sh(
      `git config --add "url.$ROOT/origin.git.insteadOf" '${remote}'; git remote set-url origin '${remote}'`,
    );
    expect(await create({ id })).toEqual({
      outcome: 'pushed',
      url,
      pushed: expect.objectContaining({ branch }),
    });
  }
  expect(world.sh(`git -C "$ROOT/origin.git" log -1 --format=%s ${branch}`)).toBe('Add task');
  const { code, json } = await world.json(['pr', 'status', 'task']);
  expect([code, json.error.code]).toEqual([1, 'no-forge']);
});
