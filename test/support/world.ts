import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { embeddedClient } from '../../source/api/embedded.ts';
import { METHODS } from '../../source/api/methods.ts';
import { Service } from '../../source/api/service.ts';
import { stopGateways } from '../../source/gateway/daemon.ts';
import { layoutOf } from '../../source/store/layout.ts';
import { hasOpenTerminal } from '../../source/store/terminals.ts';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist/cli.js');
export const DAY = 86_400_000;

const GITCONFIG = `[user]
name = Tester
email = tester@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[advice]
detachedHead = false
`;

const FIRST_COMMIT = String.raw`git init -q "$REPO"; cd "$REPO"; mkdir src
printf 'one\ntwo\nthree\n' >a.txt; echo b >b.txt; echo c >src/c.txt
printf '.env*\n*.log\nnotes/\nnode_modules/\n' >.gitignore
git add -A; git commit -qm first`;

/** A home, a state folder and a repository of one test's own, all deleted when it ends. */
export class World {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'coppice-')));
  home = join(this.root, 'home');
  state = join(this.root, 'state');
  repo = join(this.root, 'my repo');
  env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    HOME: this.home,
    COPPICE_STATE_DIR: this.state,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_EDITOR: 'true',
    ROOT: this.root,
    REPO: this.repo,
  };
  /** All that `call` has been told, as "kind: text". */
  notices: string[] = [];
  /** How far the clock of `call` is ahead. */
  daysLater = 0;
  #client;
  #cleanUps: (() => unknown)[] = [];

  constructor() {
    onTestFinished(() => this.close());
    fs.mkdirSync(this.home);
    fs.writeFileSync(join(this.home, '.gitconfig'), GITCONFIG);
    this.sh(FIRST_COMMIT, this.root);
  }

  /** Runs a bash script that must succeed, and returns its trimmed output. */
  sh(script, cwd = this.repo) {
    return execFileSync('bash', ['-ec', script], {
      cwd,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  write(path, content, mode = 0o644) {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, content, { mode });
  }

  addOrigin() {
    this.sh(`git clone -q --bare . "$ROOT/origin.git"; git remote add origin "$ROOT/origin.git"
      git fetch -q; git remote set-head origin main`);
  }

  /** `kind` is setup, teardown or check. */
  addScript(kind, body) {
    this.write(join(this.repo, `.openclaw/worktree-${kind}.sh`), `#!/bin/sh\n${body}\n`, 0o755);
    this.sh('git add .openclaw; git commit -qm script');
  }

  addAgent(id, toml) {
    this.write(join(this.state, 'agents', id, 'agent.toml'), toml);
  }

  /** An agent that runs its prompt as a shell script. */
  addShellAgent(container = '', id = 'main', workspace = this.repo) {
    this.addAgent(id, `[agent]\ncommand = ["sh"]\nworkspace = "${workspace}"\n[container]\n${container}\n`);
  }

  configure(toml) {
    this.write(join(this.state, 'config.toml'), toml);
  }

  get host() {
    const now = () => Date.now() + this.daysLater * DAY;
    return { env: this.env, home: this.home, umask: process.umask(), now, self: [process.execPath, CLI] };
  }

  service(options = { longLived: false }) {
    const service = new Service(this.host, options);
    this.defer(() => service.close());
    return service;
  }

  get client() {
    this.#client ??= embeddedClient(this.service());
    return this.#client;
  }

  /** Calls a method in this process, and checks the answer against the method's own schema. */
  async call(name, params = {}, options = {}) {
    const onNotice = ({ kind, text }) => this.notices.push(`${kind}: ${text}`);
    const result = await this.client.call(name, params, { onNotice, ...options });
    METHODS[name].output.parse(result);
    return JSON.parse(JSON.stringify(result));
  }

  create(name = 'task', params = {}) {
    return this.call('worktrees.create', { repoRoot: this.repo, name, ...params });
  }

  async records() {
    return (await this.call('worktrees.list')).worktrees;
  }

  /** Starts the built command in a process group of its own. `options` are those of `spawn`. */
  start(args, options = {}) {
    const cwd = fs.existsSync(this.repo) ? this.repo : this.root;
    const env = { ...this.env, ...options.env };
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      ...options,
      env,
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream]?.setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const finished = new Promise((resolve) =>
      child.on('close', (code, signal) => resolve({ code, signal, ...output })),
    );
    this.defer(() => child.kill('SIGKILL'));
    return { child, output, finished };
  }

  cli(args, options = {}) {
    return this.start(args, options).finished;
  }

  /** Runs the built command with --json, and adds its parsed answer as `json`. */
  async json(args, options = {}) {
    const result = await this.cli(['--json', ...args], options);
    return { ...result, json: JSON.parse(result.stdout) };
  }

  /** Runs when the test ends, last in first out. */
  defer(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async #closeTerminals() {
    const layout = layoutOf(this.state);
    if (!hasOpenTerminal(layout)) return;
    const service = new Service(this.host);
    await service.invoke('terminals.closeAll', {}, { scopes: ['operator.admin'], isLocal: true });
    await service.close();
  }

  async #stopAutomaticGateway() {
    const details = join(this.state, 'gateway.json');
    if (fs.existsSync(details) && fs.readFileSync(details, 'utf8').includes('"automatic":true'))
      await stopGateways(layoutOf(this.state), new AbortController().signal);
  }

  async close() {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
    await this.#closeTerminals();
    await this.#stopAutomaticGateway();
    spawnSync('sh', ['-c', 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }', this.root]);
  }
}
