import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { openSession } from '../agents/scripted.ts';

async function shellSession() {
  const world = new World();
  world.addShellAgent();
  const session = await openSession(world);
  const send = (message) => world.call('sessions.send', { key: session.key, message, wait: true });
  const log = async () => (await world.cli(['session', 'log', session.key])).stdout;
  return { world, session, send, log };
}

test('a huge turn loses its own middle, says so, and costs no earlier turn', async () => {
  const { send, log } = await shellSession();
  await send('echo early$((1))');
  for (const turn of [2, 3]) await send(`echo head$((${turn})); seq 3000000; echo tail$((${turn}))`);
  const text = await log();
  expect(
    text
      .match(/early1|head\d|tail\d|left out/g)
      .join(' ')
      .replace(/( left out)+/g, ' …'),
  ).toBe('early1 head2 … tail2 head3 … tail3');
});

test('a line that was cut short is marked, and the next is whole', async () => {
  const { world, session, send, log } = await shellSession();
  await send('echo one');
  fs.appendFileSync(
    join(world.state, 'transcripts', `${(await session.row()).sessionId}.jsonl`),
    '{"at":1,"ru',
  );
  await send('echo two$((2))');
  expect(await log()).toMatch(/one\n.*cut short.*two2/s);
});
