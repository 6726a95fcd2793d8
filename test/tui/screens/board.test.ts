import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { BACK_TAB, ENTER, open } from '../open.ts';

const cardsOf = async (world) => (await world.call('workboard.cards.list')).cards;

test('a card is added, made to wait for another, edited, moved and deleted', async () => {
  const world = new World();
  world.addShellAgent();
  const { card: first } = await world.call('workboard.cards.create', { title: 'First' });
  const screen = await open(world);
  screen.press('3');
  await screen.sees('❯First');
  screen.press('n', ENTER);
  await screen.sees('A card needs a title');
  screen.press('Second', BACK_TAB, 'fir', BACK_TAB, 'urg', ENTER, ENTER);
  await screen.sees(/❯○ ↑↑ Second.*Waits for +First.*Added/s);
  screen.press('e!', ENTER);
  await screen.sees('Saved the card');
  screen.press('>>');
  await expect
    .poll(async () => (await cardsOf(world))[1])
    .toMatchObject({ title: 'Second!', status: 'blocked', priority: 'urgent', after: [first.id] });
  screen.press('dy');
  await screen.sees('Deleted "Second!"');
  expect(await cardsOf(world)).toHaveLength(1);
});

test('a dispatched card that fails is blocked, with its reason and its output', async () => {
  const world = new World();
  world.addShellAgent();
  await world.call('workboard.cards.create', {
    title: 'Fails',
    prompt: 'echo tr""ouble; exit 9',
    status: 'ready',
  });
  const screen = await open(world);
  screen.press('3');
  await screen.sees('READY 1');
  screen.press('D');
  await screen.sees(/BLOCKED 1.*trouble.*! .*9/s);
  screen.press(ENTER);
  await screen.sees(/Workboard\n❯ +Fails.*\[Agent\].*trouble/s);
});

test('500 cards fit 80 columns, and every one can be reached', async () => {
  const world = new World();
  const { card } = await world.call('workboard.cards.create', { title: 'Seed' });
  const statuses = ['todo', 'ready', 'review', 'blocked', 'done'];
  const registry = JSON.parse(world.sh('cat "$COPPICE_STATE_DIR/registry.json"'));
  registry.cards = Array.from({ length: 500 }, (_, index) => ({
    ...card,
    id: `c${index}`,
    title: `Task number ${index}`,
    status: statuses[index % 5],
  }));
  world.write(`${world.state}/registry.json`, JSON.stringify(registry));
  const screen = await open(world);
  screen.press('3');
  await screen.sees(/TODO 100 +READY 100 +RUNNING 0 +REVIEW 100 +BLOCKED 100 +DONE 100/);
  screen.press('lllG');
  await screen.sees(/❯Task num.*Task number 499 · done/s);
  screen.press('/number 123', ENTER);
  await screen.sees('Task number 123 · blocked');
});
