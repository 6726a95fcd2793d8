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

testWithGh("an automatic gateway asks with its UI's environment, and blames nobody for its own", async () => {
  const world = new World();
  const forge = await addForge(world, 'gh');
  const { id, branch } = await withCommit(world, 'task');
  await world.call('worktrees.push', { id });
  forge.project.add({ branch });
  const shown = async () => (await world.call('worktrees.status')).worktrees[0].status.pullRequest;
  // The mock is reached through a proxy, which such a gateway does not inherit.
  const host = { ...world.host, env: { ...world.env, HTTP_PROXY: undefined } };
  const gateway = await startGateway(host, { automatic: true });
  world.defer(gateway.close);
  const options = { suggestions: true, introduction: { env: world.env } };
  const ui = await connectGateway(await localAddress(layoutOf(world.state)), options);
  world.defer(() => ui.close());
  await expect.poll(shown, { interval: 500 }).toMatchObject({ number: 1 });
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
