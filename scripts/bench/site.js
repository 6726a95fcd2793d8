import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { connectGateway } from '../../dist/client.mjs';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

const FILES_PER_FOLDER = 50;

/** A scratch home, state folder and repository. Its bare environment keeps `node -e 0` as quick as it can be. */
export class Site {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'coppice-bench-')));
  repo = join(this.root, 'repo');
  state = join(this.root, 'state');
  env = {
    PATH: process.env.PATH,
    HOME: this.root,
    COPPICE_STATE_DIR: this.state,
    GIT_CONFIG_NOSYSTEM: '1',
    TERM: 'xterm-256color',
  };
  #stops = [];

  run(program, ...args) {
    return execFileSync(program, args, {
      cwd: this.repo,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    });
  }

  git(...args) {
    return this.run('git', ...args);
  }

  coppice(...args) {
    return this.run(process.execPath, CLI, ...args, '--json');
  }

  create(name) {
    return JSON.parse(this.coppice('create', '--name', name));
  }

  /** One packed commit of `count` distinct source files of about 2 KiB each. */
  generate(count) {
    fs.mkdirSync(this.repo);
    fs.writeFileSync(join(this.root, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.invalid\n');
    this.git('init', '-q', '-b', 'main');
    const file = (path, text) => `M 644 inline ${path}\ndata ${text.length}\n${text}\n`;
    const source = (n) =>
      Array.from(
        { length: 40 },
        (_, line) => `export const value${line} = compute(${n}, ${(n * 7919 + line * 104729) % 1000003});\n`,
      ).join('');
    const files = Array.from({ length: count }, (_, n) => Buffer.from(file(pathOf(n), source(n))));
    const header = `commit refs/heads/main\ncommitter Bench <bench@example.invalid> 1700000000 +0000\ndata 5\nfirst\n${file('.gitignore', 'node_modules/\n')}`;
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: this.repo,
      env: this.env,
      input: Buffer.concat([Buffer.from(header), ...files]),
    });
    this.git('reset', '-q', '--hard');
  }

  /** Edits `edited` tracked files, and fills node_modules with `installed` more. */
  work(folder, { edited, installed = 0 }) {
    for (let n = 0; n < edited; n++) fs.appendFileSync(join(folder, pathOf(n * 53)), '// edited\n');
    for (let n = 0; n < installed; n++) {
      const module = join(folder, `node_modules/package-${Math.floor(n / 20)}/lib`);
      if (n % 20 === 0) fs.mkdirSync(module, { recursive: true });
      fs.writeFileSync(join(module, `${n}.js`), `module.exports = ${n};\n`);
    }
  }

  /** Waits until nothing is being deleted in the background. */
  async trashEmptied() {
    const trash = join(this.state, 'trash');
    while (fs.existsSync(trash) && fs.readdirSync(trash).length > 0) await sleep(20);
  }

  async startGateway() {
    const child = spawn(process.execPath, [CLI, 'gateway', '--port', '0', '--json'], {
      env: this.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    const clients = [];
    const stop = async () => {
      for (const client of clients.splice(0)) await client.close();
      child.kill();
      await exited;
    };
    this.#stops.push(stop);
    const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);
    const token = fs.readFileSync(join(this.state, 'gateway.token'), 'utf8').trim();
    const connect = async () => clients[clients.push(await connectGateway({ url, token })) - 1];
    return { pid: child.pid, connect, stop };
  }

  async close() {
    for (const stop of this.#stops) await stop();
    await this.trashEmptied();
    execFileSync('rm', ['-rf', this.root]);
  }
}

function pathOf(n) {
  const folder = Math.floor(n / FILES_PER_FOLDER);
  return `src/area-${Math.floor(folder / 20)}/module-${folder}/file-${n}.ts`;
}
