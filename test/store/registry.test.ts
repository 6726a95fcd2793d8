import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openStateFolder } from '../../source/store/layout.ts';
import { readCopies } from '../../source/store/record-copies.ts';
import { Registry } from '../../source/store/registry.ts';
import { World } from '../support/world.ts';

function open() {
  const world = new World();
  const layout = openStateFolder(world.env, world.home);
  return { layout, registry: new Registry(layout) };
}

const card = (id) => ({ id, title: id, status: 'todo', createdAt: 0 });

test('writers that each have a registry of their own lose no update', async () => {
  const { layout, registry } = open();
  const ids = Array.from({ length: 30 }, (_, number) => `card/${number}`);
  await Promise.all(ids.map((id) => new Registry(layout).update((change) => change.put('cards', card(id)))));
  expect(registry.read().cards.map(({ id }) => id)).toEqual(ids);
  expect(readCopies(layout, 'cards')).toHaveLength(ids.length);
});

test('a change that throws writes nothing', async () => {
  const { registry } = open();
  const failing = registry.update((change) => {
    change.put('cards', card('a'));
    throw new Error('second thoughts');
  });
  await expect(failing).rejects.toThrow('second thoughts');
  expect(registry.read().cards).toEqual([]);
});

test('the registry is owner-only, and a deleted record takes its copy along', async () => {
  const { layout, registry } = open();
  await registry.update((change) => change.put('cards', card('a')));
  await registry.update((change) => change.delete('cards', 'a'));
  expect(fs.statSync(layout.registry).mode & 0o777).toBe(0o600);
  expect(readCopies(layout, 'cards')).toEqual([]);
});
