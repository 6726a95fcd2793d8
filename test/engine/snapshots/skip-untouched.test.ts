import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testWith } from '../../support/needs.ts';
import { CLI, World } from '../../support/world.ts';
import { AGE_INDEX, roundTrip, worktreeWith } from './round-trip.ts';

// The first file of a folder is always looked at, so these cases are about the later ones.
const source = `for at in one/deep two/deep node_modules/vendored; do mkdir -p $at
  echo same >$at/1; echo "$at" >$at/2; echo three >$at/3; done
  ln -s 1 one/deep/link; git add -f .; git commit -qm folders`;

test.each(
  Object.entries({
    'an edit that keeps size and time':
      'cp -p one/deep/3 "$ROOT/3"; echo THREE >one/deep/3; touch -r "$ROOT/3" one/deep/3',
    'an edit that git has taken for no change': `printf "three\\r\\n" >one/deep/3; git -c core.autocrlf=true add one; ${AGE_INDEX}`,
    'a deletion, and a file that has left the index': 'rm one/deep/2; git rm -q --cached two/deep/2',
    'other content staged over an untouched file':
      'git update-index --cacheinfo 100644,$(git rev-parse :b.txt),one/deep/3',
    'a mode that git does not track': 'chmod 640 one/deep/3',
    'outer folders swapped, and git has looked since': 'mv one x; mv two one; mv x two; git status',
    'files swapped': 'cd one/deep; mv 2 x; mv 3 2; mv x 3',
    'an edit inside a tracked cache': 'echo THREE >node_modules/vendored/3; git add -f node_modules',
    'new attributes': 'echo "* text eol=crlf" >one/.gitattributes',
    'an ignored file in place of a deleted one':
      'echo 4 >>"$(git rev-parse --git-path info/exclude)"; mv two/deep/3 two/deep/4',
    'a new empty folder among untouched files': 'mkdir two/deep/empty',
    'a link that leads elsewhere': 'ln -sf 2 one/deep/link',
  }),
)('%s', async (_, work) => {
  await roundTrip(await worktreeWith({ source, work }));
});

test('a checkout made under another umask keeps its modes', async () => {
  const world = new World();
  const created = world.sh(`${source}\numask 077; "${process.execPath}" "${CLI}" create --json`);
  await roundTrip({ world, ...JSON.parse(created) });
});

testWith('Linux', process.platform === 'linux')('an untouched file is left to find and git', async () => {
  const { world, id } = await worktreeWith({ source, work: 'echo edit >one/deep/3' });
  const lstat = vi.spyOn(fs, 'lstatSync');
  onTestFinished(() => lstat.mockRestore());
  await world.call('worktrees.remove', { id });
  const seen = lstat.mock.calls.flatMap(([path]) => /one\/deep\/(\w+)$/.exec(String(path))?.[1] ?? []);
  expect(new Set(seen)).toEqual(new Set(['1', '3', 'link']));
});

testWith('Linux', process.platform === 'linux')(
  'only folders in which the walk found something are opened',
  async () => {
    const work =
      'echo edit >one/deep/3; echo .venv >>"$(git rev-parse --git-path info/exclude)"; mkdir -p .venv/lib/a';
    const { world, id } = await worktreeWith({ source, work });
    const readdir = vi.spyOn(fs, 'readdirSync');
    onTestFinished(() => readdir.mockRestore());
    await world.call('worktrees.remove', { id });
    const opened = readdir.mock.calls.map(([path]) => String(path).split(`.removing-${id}/`)[1]);
    expect(opened).toContain('one/deep');
    expect(opened).not.toContain('two/deep');
    expect(opened).not.toContain('.venv/lib');
  },
);
