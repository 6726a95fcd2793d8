import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROJECT } from '../../support/world.ts';

/** Makes one of fixtures/agents the agent "main". `kind` is exec or acp. */
export function addScriptedAgent(world, kind, { flags = [], more = '' } = {}) {
  const command = JSON.stringify([
    process.execPath,
    join(PROJECT, `fixtures/agents/${kind}-agent.js`),
    ...flags,
  ]);
  world.addAgent(
    'main',
    `[agent]\ncommand = ${command}\nprotocol = "${kind}"\nworkspace = "${world.repo}"\n${more}\n`,
  );
}

/** A new session, and ways to talk to it. `send` adds that turn's transcript by role. */
export async function openSession(world, params = {}) {
  const { key, worktree } = await world.call('sessions.create', { worktree: true, ...params });
  const items = async () => (await world.call('sessions.transcript', { key })).items;
  return {
    key,
    worktree,
    row: async () => (await world.call('sessions.list')).sessions.find((row) => row.key === key),
    said: async () => textOf(await items(), 'agent'),
    async send(message) {
      const result = await world.call('sessions.send', { key, message, wait: true });
      const own = (await items()).filter(({ runId }) => runId === result.runId);
      return {
        ...result,
        agent: textOf(own, 'agent'),
        tool: textOf(own, 'tool'),
        system: textOf(own, 'system'),
      };
    },
  };
}

const textOf = (items, wanted) => items.flatMap(({ role, text }) => (role === wanted ? text : [])).join('');

/** Attaches a UI to the world's own client, before its first call. Returns the function that detaches it. */
export function attend(world) {
  const service = world.service();
  world.service = () => service;
  return service.attachUi();
}

/** Takes a turn, giving the answer of this `kind` to each request. Adds their titles as `asked`. */
export async function sendAnswering(world, session, message, kind = 'allow_once') {
  const asked = [];
  let isOver = false;
  const turn = session.send(message).finally(() => {
    isOver = true;
  });
  while (!isOver) {
    const { permission } = await session.row();
    if (permission) {
      asked.push(permission.title);
      const optionId = permission.options.find((option) => option.kind === kind).id;
      await world.call('sessions.answer', { requestId: permission.id, optionId });
    }
    await Promise.race([turn, sleep(50)]);
  }
  return { ...(await turn), asked };
}
