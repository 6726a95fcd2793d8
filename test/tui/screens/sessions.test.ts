import { expect, test, vi } from 'vitest';
import { addScriptedAgent } from '../../engine/agents/scripted.ts';
import { World } from '../../support/world.ts';
import { ENTER, HOLD, open, uiClient } from '../open.ts';

const withoutTerminals = (client) => ({
  ...client,
  obstacle: (name) => (name === 'sessions.open' ? 'No.' : undefined),
});
const start = (client, label, message) => client.call('sessions.create', { worktree: true, label, message });

test('i sends a reply, and a pasted line break does not send it early', async () => {
  const world = new World();
  world.addShellAgent();
  await start(world.client, 'talk');
  const screen = await open(world);
  await screen.sees('Nothing has been said');
  screen.press('i\x1b[200~echo $((6*7))\recho $((7*7))\x1b[201~', ENTER);
  await screen.sees(/ 42\n +49/);
});

test('the end of the output stays in view while the reply is written', async () => {
  const world = new World();
  world.addShellAgent();
  await start(world.client, 'long', 'seq 100; echo "Which o""ne?"');
  const screen = await open(world);
  await screen.sees('Which one?');
  screen.press('ithe first');
  await screen.sees(/Which one\?.*Reply to long.*the first/s);
});

test('x stops a turn, and d deletes the session but keeps its work', async () => {
  const world = new World();
  world.addShellAgent();
  const screen = await open(world);
  const { worktree } = await start(screen.client, 'busy', `echo work >w.txt; echo re""ady; ${HOLD}`);
  await screen.sees(/● running.*ready/s);
  screen.press('xy');
  await screen.sees('Stopped busy');
  screen.press('Dy');
  await screen.sees(/Deleted busy.*was kept: it has/s);
  expect(world.sh('cat w.txt', worktree.path)).toBe('work');
});

test('a permission request is answered in a dialog', async () => {
  const world = new World();
  addScriptedAgent(world, 'acp');
  const screen = await open(world);
  const { worktree } = await start(screen.client, 'asks', 'ask Run the tests\nwrite after.txt yes');
  await screen.sees(/1 needs you.*◐ waiting.*Press enter to answer: Run the tests/s);
  screen.press(ENTER);
  screen.press('a', ENTER);
  await screen.sees(/a allow once.*❯ x reject once.*enter confirm/s);
  screen.press('1', 'a');
  await screen.sees(/❯ a allow once.*enter confirm/s);
  screen.press(ENTER);
  await screen.sees('! done');
  expect(world.sh('cat after.txt', worktree.path)).toBe('yes');
});

test('a long request can be read to its end, a digit never allows it, and an answer elsewhere closes it', async () => {
  const world = new World();
  addScriptedAgent(world, 'acp');
  const screen = await open(world);
  const { key, worktree } = await start(
    screen.client,
    'asks',
    `ask ${'word '.repeat(300)}the-end\nwrite a.txt no`,
  );
  await screen.sees('Press enter to answer');
  screen.press('P');
  await screen.sees('enter confirm');
  screen.press('G');
  await screen.sees(/the-end.*❯ x reject/s);
  screen.press('1', ENTER);
  await screen.lacks('waiting');
  await screen.client.call('sessions.send', { key, message: 'ask Again' });
  await screen.sees('Press enter to answer: Again');
  expect(world.sh('git status --short', worktree.path)).toBe('');
  screen.press('P');
  await screen.sees('asks for permission');
  const [{ permission }] = (await screen.client.call('sessions.list', {})).sessions;
  await screen.client.call('sessions.answer', {
    requestId: permission.id,
    optionId: permission.options[1].id,
  });
  await screen.lacks('asks for permission');
});

test('quitting asks first only while a turn of its own runs', async () => {
  const world = new World();
  world.addShellAgent();
  const screen = await open(world);
  await start(screen.client, 'busy', HOLD);
  await screen.sees('running');
  screen.press('q');
  await screen.sees('Quitting stops 1 running agent');
  screen.press('n\x03');
  expect(screen.terminal.hasQuit).toBe(false);
  screen.press('\x03');
  expect(screen.terminal.hasQuit).toBe(true);
});

test('on a gateway with no live terminals, a asks before it opens a second agent beside a running one', async () => {
  const world = new World();
  world.addShellAgent();
  const screen = await open(world, { client: withoutTerminals(uiClient(world)) });
  await start(screen.client, 'busy', HOLD);
  await screen.sees('● running');
  await expect.poll(() => screen.store.lists.sessions[0]?.state).toBe('running');
  screen.press('a');
  await screen.sees(/Open another agent.*same files.*y open it anyway/s);
  expect(screen.store.view.isHandedOver).toBe(false);
});

test('output that could not be read appears once it can be', async () => {
  const world = new World();
  world.addShellAgent();
  const { key } = await start(world.client, 'talk');
  await world.call('sessions.send', { key, message: 'echo $((6*7))', wait: true });
  await world.call('sessions.seen', { key });
  const screen = await open(world);
  await expect.poll(() => screen.store.lists.sessions).toHaveLength(1);
  screen.press('2');
  await screen.sees('No snapshots');
  world.sh('cd "$COPPICE_STATE_DIR"; cp registry.json ../good; echo damaged >registry.json');
  screen.press('1');
  await screen.sees(/Session.*talk.*─.*is damaged.*\n\s*\n/s);
  world.sh('mv "$ROOT/good" "$COPPICE_STATE_DIR/registry.json"');
  await screen.sees(/ 42\n/);
});

test('a failure stays on show until a key is pressed, and other news expires', async () => {
  const { store } = await open(new World());
  const afterAMinute = (kind) => {
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    store.messages.say('Something', kind);
    vi.advanceTimersByTime(60_000);
    const message = store.messages.current;
    vi.runOnlyPendingTimers().useRealTimers();
    return message?.text;
  };
  expect([afterAMinute('failure'), afterAMinute('done')]).toEqual(['Something', undefined]);
});
