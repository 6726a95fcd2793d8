import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { connectGateway } from '../../dist/client.mjs';
import { CARDS, FILES, HEADLESS, LIVE } from './story.js';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const CLI = inProject('dist/cli.js');

/** A scratch home, repository and gateway, with scripted agents at work. `close` deletes it all. */
export async function setScene() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'coppice-demo-')));
  const [repo, state] = [join(root, 'shop'), join(root, 'state')];
  const { PATH, TERM, COLORTERM, NO_COLOR, LANG, SHELL, EDITOR, VISUAL } = process.env;
  const env = {
    PATH,
    TERM,
    COLORTERM,
    NO_COLOR,
    LANG,
    SHELL,
    EDITOR,
    VISUAL,
    HOME: root,
    COPPICE_STATE_DIR: state,
  };
  const write = (path, text) => {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
  };
  const command = JSON.stringify([process.execPath, inProject('fixtures/agents/acp-agent.js')]);
  const interactive = JSON.stringify([process.execPath, inProject('scripts/demo/live-agent.js'), '{prompt}']);
  write(join(root, '.gitconfig'), '[user]\nname = Demo\nemail = demo@example.invalid\n');
  write(
    join(state, 'agents/main/agent.toml'),
    `[agent]\ncommand = ${command}\nprotocol = "acp"\ninteractive = ${interactive}\nworkspace = ${JSON.stringify(repo)}\n`,
  );
  for (const [path, text] of Object.entries(FILES)) write(join(repo, path), text);
  execFileSync('sh', ['-c', 'git init -q -b main && git add . && git commit -qm "Open the shop"'], {
    cwd: repo,
    env,
  });

  const gateway = spawn(process.execPath, [CLI, 'gateway', '--port', '0', '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(gateway, 'exit');
  let client;
  const close = async () => {
    await client?.close();
    // Unlike a signal, this also ends the live agents.
    await once(spawn(process.execPath, [CLI, 'gateway', 'stop'], { env, stdio: 'ignore' }), 'exit');
    gateway.kill();
    await exited;
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const { url } = JSON.parse((await once(gateway.stdout, 'data'))[0]);
    const token = fs.readFileSync(join(state, 'gateway.token'), 'utf8').trim();
    // Agents may suggest tasks and ask permission only while someone is attached to answer.
    client = await connectGateway({ url, token }, { suggestions: true });
    await play(client, repo, write);
  } catch (error) {
    await close();
    throw error;
  }
  return { repo, env, close };
}

async function play(client, repoRoot, write) {
  const removed = await client.call('worktrees.create', { repoRoot, name: 'dark-mode' });
  write(join(removed.path, 'src/theme.css'), ':root { color-scheme: dark; }\n');
  write(join(removed.path, '.env'), 'THEME=dark\n');
  await client.call('worktrees.remove', { id: removed.id });
  await client.call('worktrees.create', { repoRoot, name: 'spike' });

  const cards = [];
  for (const { waitsFor, ...card } of CARDS) {
    const after = waitsFor === undefined ? [] : [cards[waitsFor].id];
    cards.push((await client.call('workboard.cards.create', { ...card, after })).card);
  }
  await client.call('workboard.cards.dispatch', { wait: true });
  await client.call('sessions.create', { worktree: true, ...HEADLESS });
  for (const message of Object.keys(LIVE))
    await client.call('sessions.create', { worktree: true, mode: 'terminal', message });

  const isSet = async () =>
    (await client.call('taskSuggestions.list', {})).suggestions.length > 0 &&
    (await client.call('sessions.list', {})).sessions.some(({ state }) => state === 'waiting');
  for (let tries = 0; !(await isSet()); tries++) {
    if (tries === 600) throw new Error('The scripted agents did not get to their places.');
    await sleep(100);
  }
}
