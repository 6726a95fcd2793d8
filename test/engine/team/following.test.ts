import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { untilNextQuestion } from '../../../source/engine/team/pull-requests/schedule.ts';
import { connectGateway } from '../../../source/gateway/client.ts';
import { localAddress } from '../../../source/gateway/locate.ts';
import { startGateway } from '../../../source/gateway/server.ts';
import { changeForgeNotes } from '../../../source/store/forge-notes.ts';
import { layoutOf } from '../../../source/store/layout.ts';
import { Registry } from '../../../source/store/registry.ts';
import { addForge, testWithRealForges } from '../../support/real-forges.ts';
import { World } from '../../support/world.ts';
import { withCommit } from '../../tui/open.ts';

const testWithGh = testWithRealForges();

testWithGh(
  'one request a minute serves every worktree and process, and what others merge is cleaned up',
  async () => {
    const world = new World();
    const forge = await addForge(world, 'gh');
    world.addShellAgent();
    const { worktree: task } = await world.call('sessions.create', { worktree: true, worktreeName: 'task' });
    world.sh('echo x >x; git add x; git commit -qm x', task.path);
    const [rebased, dropped] = [await withCommit(world, 'rebased'), await withCommit(world, 'dropped')];
    await forge.later(0);
    expect(forge.requests()).toEqual([]);
    for (const { id, branch } of [task, rebased, dropped]) {
      await world.call('worktrees.push', { id });
      forge.project.add({ branch });
    }
    const others = [1, 2].map(() =>
      world.service().invoke('pullRequests.status', {}, { scopes: ['operator.read'] }),
    );
    await Promise.all([...others, world.cli(['pr', 'status'])]);
    expect((await forge.later(0)).worktrees.map(({ pullRequest }) => pullRequest.number)).toEqual([3, 2, 1]);
    expect(forge.requests()).toHaveLength(1);

    // A maintainer adds to one, rebases another, and replaces the work of the third.
    world.sh(`git clone -q "$ROOT/origin.git" "$ROOT/other"; cd "$ROOT/other"
    touch moved; git add -A; git commit -qm moved; git push -q
    git switch -q ${task.branch}; echo theirs >x; git commit -qam theirs; git push -q
    git switch -q ${rebased.branch}; git rebase -q main; git push -qf
    git switch -q ${dropped.branch}; echo other >dropped.txt; git commit -qa --amend -m other; git push -qf`);
    for (const pull of forge.project.pulls) forge.project.merge(pull, 'squash');
    world.sh(`git push -q origin --delete ${task.branch} ${rebased.branch} ${dropped.branch}`);
    const merged = () =>
      Promise.all(
        [task, rebased, dropped].map(
          async ({ id }) => (await world.call('worktrees.show', { id, size: false })).status.merged,
        ),
      );

    // Telling needs a fetch, and with it a program that the repository names.
    world.sh(`git config remote.origin.uploadpack 'touch "$ROOT/ran"; git-upload-pack'`);
    world.daysLater += 0.001;
    await world.service().invoke('pullRequests.status', {}, { scopes: ['operator.read'] });
    expect([await merged(), fs.existsSync(join(world.root, 'ran'))]).toEqual([
      [undefined, undefined, undefined],
      false,
    ]);
    await forge.later();
    expect(await merged()).toEqual(['merged', 'merged', undefined]);
    expect(forge.requests().filter(({ body }) => !body.query.startsWith('query List'))).toEqual([]);

    world.write(join(task.path, 'unsaved'), 'work');
    expect((await world.call('worktrees.gc')).removed).toEqual([]);
    fs.rmSync(join(task.path, 'unsaved'));
    expect((await world.call('worktrees.gc')).removed).toEqual([task.id]);
  },
);

testWithGh(
  'after a squash on the forge, a sync is no later work, and later work is no conflict',
  async () => {
    const world = new World();
    const forge = await addForge(world, 'gh');
    const { id, path } = await withCommit(world, 'task');
    await world.call('pullRequests.create', { id });
    await world.call('pullRequests.merge', { id, method: 'squash' });
    const sync = (by) => world.call('worktrees.sync', { id, by });
    const merged = async () => (await world.call('worktrees.show', { id, size: false })).status.merged;
    expect([(await sync()).by, await merged()]).toEqual(['merge', 'merged']);

    world.sh('echo second >task.txt; git commit -qam second', path);
    await world.call('pullRequests.create', { id });
    await world.call('pullRequests.merge', { id, method: 'squash' });
    expect(forge.project.pull(2).state).toBe('merged');
    world.sh('echo third >task.txt; git commit -qam third', path);
    expect([(await sync()).by, await merged()]).toEqual(['merge', undefined]);
    await world.call('worktrees.undo', { id });
    await sync('rebase');
    expect(world.sh('git log --format=%s origin/main..; cat task.txt', path)).toBe('third\nthird');
  },
);

testWithGh("an automatic gateway asks with its UI's environment, and blames nobody for its own", async () => {
  const world = new World();
  const forge = await addForge(world, 'gh');
  const { id, branch } = await withCommit(world, 'task');
  await world.call('worktrees.push', { id });
  forge.project.add({ branch, checks: 'failing' });
  world.configure(`[notify]\ndesktop = false\ncommand = ["sh", "-c", "cat >>\\"$ROOT/told\\""]\n`);
  const shown = async () => (await world.call('worktrees.status')).worktrees[0].status.pullRequest;
  // The mock is reached through a proxy, which such a gateway does not inherit.
  const host = { ...world.host, env: { ...world.env, HTTP_PROXY: undefined } };
  const gateway = await startGateway(host, { automatic: true });
  world.defer(gateway.close);
  const options = { suggestions: true, introduction: { env: world.env } };
  const ui = await connectGateway(await localAddress(layoutOf(world.state)), options);
  world.defer(() => ui.close());
  await expect.poll(shown, { interval: 500 }).toMatchObject({ number: 1 });
  // It was opened by hand, and failed before it was first seen.
  await expect.poll(() => world.sh('cat "$ROOT/told"')).toContain('checks-failed');
  await gateway.close();

  const askBare = (env) =>
    world.service().invoke('pullRequests.status', {}, { scopes: ['operator.admin'], env, isBare: true });
  world.daysLater += 0.001;
  expect((await askBare(host.env)).problems).toEqual([]);
  expect(await shown()).not.toHaveProperty('problem');
  // The next turn is left to someone who can use it.
  world.daysLater += 0.001;
  await askBare(world.env);
  expect(forge.requests()).toHaveLength(1);
  await forge.later(0);
  expect(forge.requests()).toHaveLength(2);
});

test('after another process has asked, the next question comes a minute after that one', async () => {
  const world = new World();
  await world.create();
  const layout = layoutOf(world.state);
  const askedAt = Date.now();
  await changeForgeNotes(layout, join(world.repo, '.git'), (notes) => Object.assign(notes, { askedAt }));
  const after = (seconds) =>
    untilNextQuestion({ layout, registry: new Registry(layout) }, askedAt + seconds * 1000) / 1000;
  expect([0, 45, 59, 600, -600].map(after)).toEqual([60, 15, 5, 60, 60]);
});
