import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, World } from '../support/world.ts';

const COPPICE = `"${process.execPath}" "${CLI}"`;

test("exec has the worktree's folder and environment, and the caller's stdin and exit code", async () => {
  const world = new World();
  const { path } = await world.create();
  const script = `cat; pwd; echo "$COPPICE_PORT $VIRTUAL_ENV."; exit 7`;
  const output = world.sh(
    `echo typed | VIRTUAL_ENV="$REPO/.venv" ${COPPICE} exec task -- sh -c '${script}' || echo $?`,
  );
  expect(output).toBe(`typed\n${path}\n20000 .\n7`);
  expect((await world.cli(['exec', 'task', '--', 'no-such-program'])).code).toBe(127);
  const {
    child,
    output: live,
    finished,
  } = world.start(['exec', 'task', '--json', '--', 'sh', '-c', 'echo up; exec sleep 60']);
  await expect.poll(() => live.stderr).toContain('up');
  await expect(world.call('worktrees.remove', { id: 'task' })).rejects.toMatchObject({ code: 'locked' });
  child.kill('SIGTERM');
  expect(await finished).toMatchObject({ code: 143, stdout: '{"exitCode":143}\n' });
  expect((await world.call('worktrees.remove', { id: 'task' })).removed).toBe(true);
});

test("a run's command reads the caller's stdin, and takes no more of it than it wants", () => {
  const world = new World();
  const run = `${COPPICE} run -- sh -c 'read -r line; echo "$line" >"$ROOT/got"' >/dev/null`;
  expect(world.sh(`printf 'one\\ntwo\\n' | { ${run}; cat "$ROOT/got" -; }`)).toBe('one\ntwo');
});

test('cd - returns to the source checkout, also from a worktree that has gone', async () => {
  const world = new World();
  await world.create();
  world.sh(`mkdir ../bin; ln -s "${CLI}" ../bin/coppice`);
  const output = world.sh(`PATH="$ROOT/bin:$PATH"; eval "$(coppice shell-init bash)"
    coppice cd task; cd src; coppice remove task >/dev/null; coppice cd -; pwd`);
  expect(output).toBe(world.repo);
});

test('a named command starts once, shows its port or its failure, and stops without touching an agent', async () => {
  const world = new World();
  const server = `require('net').createServer().listen(0, '127.0.0.1', function () { require('fs').appendFileSync(process.env.ROOT + '/port', String(this.address().port)); });`;
  world.write(join(world.root, 'server.cjs'), server);
  world.write(
    join(world.repo, '.coppice.toml'),
    `[commands]\ndev = '"${process.execPath}" "$ROOT/server.cjs"; :'\nbad = "exit 3"\n`,
  );
  const { id } = await world.create();
  const start = (name) => world.call('commands.start', { id, name });
  const commands = async () => (await world.call('worktrees.status')).worktrees[0].status.commands;
  expect((await Promise.all([start('dev'), start('dev')])).map(({ started }) => started).sort()).toEqual([
    false,
    true,
  ]);
  await start('bad');
  await expect.poll(() => fs.existsSync(join(world.root, 'port'))).toBe(true);
  const failed = { name: 'bad', ports: [], failure: 'exited with code 3' };
  await expect.poll(async () => (await commands())?.[1]).toEqual(failed);
  expect((await commands())[0]).toEqual({ name: 'dev', ports: [Number(world.sh('cat "$ROOT/port"'))] });
  expect((await world.cli(['list', '--status'])).stdout).toMatch(/COMMANDS.*\n.* dev:\d+ bad failed /);
  expect((await world.cli(['show', id])).stdout).toMatch(
    /Commands +dev listens on \d+; bad exited with code 3/,
  );
  await expect(start('deb')).rejects.toMatchObject({
    code: 'not-found',
    hint: expect.stringContaining('dev'),
  });
  await expect(world.call('commands.stop', { id, name: 'agent' })).rejects.toThrow('never ends an agent');
  expect((await world.call('commands.stop', { id })).stopped).toEqual(['dev']);
  expect(await commands()).toEqual([failed]);
  world.configure('[scripts]\nrequire_trust = true\n');
  await expect(start('dev')).rejects.toThrow('coppice trust');
});
