import { expect, test } from 'vitest';
import { serve } from '../../support/gateway.ts';
import { KEYS, Terminal } from '../../support/terminal.ts';
import { World } from '../../support/world.ts';

const DETACH = '\x11';

/** It asks before each turn, and tries to reach the clipboard and the title. */
const AGENT = String.raw`
state() { printf '\033]7501;state=%s\033\\' "$1"; }
prompt=$1
while :; do
  state working; printf '\033[31mAllow "%s"?\033[m\033]52;c;c2VjcmV0\007\033]2;its own title\007\n' "$prompt"
  state blocked; read answer
  state working; echo "took $answer at $(stty size)"; state done
  read prompt || exit
done`;

test('a task is started, previewed, attached to and replied to from the list, and outlives it', async () => {
  const world = new World();
  world.write(`${world.root}/agent.sh`, AGENT);
  const interactive = JSON.stringify(['sh', `${world.root}/agent.sh`, '{prompt}']);
  world.addAgent('main', `[agent]\ncommand = ["true"]\ninteractive = ${interactive}\n`);
  await serve(world);
  const terminal = new Terminal(world, 'coppice; echo "exit $?"');
  await terminal.sees('No tasks yet');
  terminal.press('nfix the login', KEYS.enter);
  await terminal.sees(/1 needs you.*❯ +fix-login .*◐ waiting.*\[Agent\].*Allow "fix the login"\?/s);
  await expect.poll(() => terminal.raw).toContain('\x07\x1b]9;Coppice: fix-login needs you');
  expect(terminal.raw).toContain('\x1b]2;(1) coppice\x07');
  expect(terminal.raw).toContain('\x1b[38;5;1mAllow');
  expect(terminal.raw).not.toMatch(/\]52;|its own title/);

  terminal.press(KEYS.enter);
  await terminal.sees(/^Allow "fix the login"\?\s*$/);
  terminal.press('quit', KEYS.enter);
  await terminal.sees('took quit at 24 80');
  terminal.press(DETACH);
  await terminal.sees(/1 Worktrees.*○ idle.*took quit/s);
  // A row that fills the agent's 80 columns takes one row of the preview too.
  terminal.press(`i${'more'.repeat(17)}!!!`, KEYS.enter);
  await terminal.sees(/◐ waiting.*^Allow "(more){17}!!!"\?$/ms);

  terminal.press('t');
  await terminal.sees(/^[^\n]*[$#]\s*$/);
  terminal.press('kept=42; echo "se""t"', KEYS.enter);
  await terminal.sees(/^set/m);
  terminal.press(DETACH);
  await terminal.sees('1 Worktrees');
  terminal.press('t');
  await terminal.sees(/^set/m);
  terminal.press('echo "kept $kept"', KEYS.enter);
  await terminal.sees('kept 42');
  terminal.press('exit', KEYS.enter);
  await terminal.sees('1 Worktrees');

  terminal.press('q');
  await terminal.sees('exit 0');
  expect((await world.call('sessions.list')).sessions).toMatchObject([{ state: 'waiting', isOpen: true }]);

  const again = new Terminal(world, 'coppice');
  await again.sees('fix-login');
  again.press(KEYS.enter);
  await again.sees(/^Allow "more/m);
  again.press('quit', KEYS.enter, DETACH);
  await again.sees('○ idle');
  await world.call('terminals.close', { id: 'fix-login', terminal: 'agent' });
  await again.sees('The agent is closed. Press enter');
});
