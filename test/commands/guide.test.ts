import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { addForge, testWithRealForges } from '../support/real-forges.ts';
import { CLI, PROJECT, World } from '../support/world.ts';

// `npx vitest run test/commands/guide.test.ts -u` writes the output into the guide.

const GUIDE = join(PROJECT, 'docs/guide.md');
const FIXTURES = join(PROJECT, 'fixtures/guide');
const STEPS = /^<!-- meanwhile: (.*) -->$|^```console\n([^`]*)^```$/gm;

testWithRealForges()("the guide's commands print what it shows", async () => {
  const { world, forge } = await openShop();
  const wait = (key) => world.call('sessions.wait', { key, timeoutSeconds: 60 });
  const meanwhile = {
    'the agents work': () => Promise.all(['fix-login-redirect', 'csv', 'speed-up-search'].map(wait)),
    async 'the dialog is answered'() {
      await world.call('terminals.type', { id: 'csv', text: '\r' });
      await expect.poll(async () => (await wait('csv')).state).toBe('idle');
    },
    'a check fails': () =>
      forge.project.change(1, {
        checks: 'failing',
        jobs: [{ id: 1, name: 'lint', failed: true, log: 'src/csv.js:1 Missing semicolon' }],
      }),
  };

  const guide = fs.readFileSync(GUIDE, 'utf8');
  let written = '';
  let end = 0;
  for (const { 0: whole, 1: event, 2: block, index } of guide.matchAll(STEPS)) {
    if (event) await meanwhile[event]();
    const commands = block?.split('\n').filter((line) => line.startsWith('$ '));
    const transcript = commands?.map((line) => `${line}\n${outputOf(world, line.slice(2))}`).join('');
    written += guide.slice(end, index) + (event ? whole : `\`\`\`console\n${transcript}\`\`\``);
    end = index + whole.length;
  }
  written += guide.slice(end);
  await expect(withoutChance(written) === withoutChance(guide) ? guide : written).toMatchFileSnapshot(GUIDE);
  expect(world.sh('git log --format=%s main', join(world.root, 'origin.git'))).toMatch(/CSV|csv/);
});

/** Ids, sizes and ages differ from run to run. */
const withoutChance = (text) => text.replace(/\b[0-9a-f]{7,}\b|\d+ KiB|\b(now|\d+m?s|\d+m)\b */g, '_');

async function openShop() {
  const world = new World();
  const shop = join(world.home, 'shop');
  fs.cpSync(join(FIXTURES, 'shop'), shop, { recursive: true });
  world.repo = shop;
  world.state = join(world.home, '.coppice');
  const bin = join(world.root, 'bin-of-guide');
  world.write(join(bin, 'coppice'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, 0o755);
  Object.assign(world.env, {
    REPO: shop,
    COPPICE_STATE_DIR: world.state,
    PATH: bin + delimiter + world.env.PATH,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  });
  world.sh(`printf 'node_modules/\\n.env\\n' >.gitignore; echo KEY=1 >.env; npm ci
    git init -q; git add -A; git commit -qm "Open the shop"`);
  const forge = await addForge(world, 'gh');
  world.sh('git branch -q -u origin/main');
  world.configure('default_agent = "claude"\n[notify]\ndesktop = false\n');
  const interactive = JSON.stringify([process.execPath, join(FIXTURES, 'agent.js'), '{prompt}']);
  for (const id of ['claude', 'codex', 'gemini'])
    world.addAgent(id, `[agent]\ncommand = ["false"]\ninteractive = ${interactive}\n`);
  return { world, forge };
}

function outputOf(world, command) {
  const options = { cwd: world.repo, env: world.env, encoding: 'utf8' };
  const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1 </dev/null; ${command}`], options);
  expect(status, `${command}\n${stdout}`).toBe(0);
  // A line of progress is printed only when its step is slow.
  return stdout.replaceAll(world.home, '/home/you').replace(/^.*…\n/gm, '');
}
