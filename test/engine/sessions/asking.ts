import { expect } from 'vitest';
import { World } from '../../support/world.ts';
import { addScriptedAgent } from '../agents/scripted.ts';

/** A world whose agent asks for whatever follows "ask" in its prompt. */
export function askingWorld(more = '') {
  const world = new World();
  addScriptedAgent(world, 'acp', { more });
  return world;
}

export const rowsOf = async (world) => (await world.call('sessions.list')).sessions;

export async function waitingRow(world) {
  await expect.poll(() => rowsOf(world)).toContainEqual(expect.objectContaining({ state: 'waiting' }));
  return (await rowsOf(world)).find(({ state }) => state === 'waiting');
}
