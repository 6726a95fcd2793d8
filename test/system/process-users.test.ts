import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { capture } from '../../source/system/process.ts';
import { programsWorkingIn } from '../../source/system/process-users.ts';
import { PLATFORMS, simulate } from '../support/macos.ts';
import { testWith } from '../support/needs.ts';
import { World } from '../support/world.ts';

testWith('lsof').each(PLATFORMS)(
  'the programs in a folder are found by cwd or open file on %s',
  async (platform) => {
    const world = new World();
    simulate(world, platform);
    const folder = join(world.root, 'naïve \\ tree');
    for (const path of [`${folder}/deep`, `${folder}-beside`]) fs.mkdirSync(path, { recursive: true });
    const start = async (program, args, options) => {
      const child = spawn(program, args, options);
      world.defer(() => child.kill());
      await once(child, 'spawn');
      return { pid: child.pid, name: program };
    };
    const log = fs.openSync(join(folder, 'server.log'), 'w');
    world.defer(() => fs.closeSync(log));
    const inside = await start('cat', [], { cwd: `${folder}/deep` });
    const writer = await start('sleep', ['600'], { cwd: '/', stdio: ['ignore', log, 'ignore'] });
    await start('cat', [], { cwd: `${folder}-beside` });
    const stop = new AbortController();
    const helper = capture(
      { program: 'sleep', args: ['600'], cwd: folder, env: world.env },
      { signal: stop.signal },
    );
    const found = await programsWorkingIn(folder);
    stop.abort();
    await helper.catch(() => {});
    expect(new Set(found)).toEqual(new Set([inside, writer]));
  },
);
