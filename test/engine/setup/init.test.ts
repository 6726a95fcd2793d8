import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProjectFile } from '../../../source/store/project-file.ts';
import { World } from '../../support/world.ts';

const SETUP = '.openclaw/worktree-setup.sh';
const CHECK = '.openclaw/worktree-check.sh';
const TESTED = '{"scripts": {"test": "x", "dev": "vite"}}';
const PYTEST = '[[package]]\nname = "pytest"\n';

const CASES = [
  [{ 'package.json': `\ufeff${TESTED}`, 'package-lock.json': '' }, '  npm ci', 'npm run test'],
  [{ 'package.json': TESTED }, '  npm install --no-package-lock', 'npm run test'],
  [{ 'package.json': TESTED, 'yarn.lock': '' }, '  yarn install --frozen-lockfile', 'yarn run test'],
  [{ 'package.json': TESTED, 'yarn.lock': '\n__metadata:' }, 'yarn install --immutable', 'yarn run test'],
  [{ 'package.json': '{}', 'bun.lock': '', 'a.test.ts': '' }, '  bun install --frozen-lockfile', 'bun test'],
  [
    {
      'package.json': '{}',
      'pnpm-lock.yaml': '',
      'pnpm-workspace.yaml': 'packages:\r\n  - "apps/*" # all\r\n  - "!apps/b"\r\nother:\r\n  - x',
      'apps/a/package.json': TESTED,
      'apps/b/package.json': TESTED,
    },
    '  pnpm install --frozen-lockfile',
    '(cd ./apps/a && pnpm run test)',
  ],
  [
    {
      'pyproject.toml': '[project.optional-dependencies]\ntest = []\n[tool.uv.workspace]',
      'uv.lock': PYTEST,
    },
    'uv sync --frozen --all-packages --extra test',
    'uv run --no-sync pytest',
  ],
  [
    { 'pyproject.toml': '', 'poetry.lock': '', 'tests/test_a.py': '' },
    'poetry install',
    'poetry run python -m unittest discover -s tests',
  ],
  [
    { 'Cargo.toml': '', 'Cargo.lock': '', 'member/Cargo.toml': '', 'examples/x/go.mod': '' },
    'cargo fetch --locked',
    'cargo test --workspace',
  ],
  [
    { "it's $(api)/go.mod": '' },
    "(cd './it'\\''s $(api)' && go mod download)",
    "(cd './it'\\''s $(api)' && go test ./...)",
  ],
  [{ Gemfile: '', 'Gemfile.lock': '', 'spec/a_spec.rb': '' }, 'bundle install', 'bundle exec rspec'],
];

test('each ecosystem gets its own install and test commands, and a dry run writes nothing', async () => {
  const world = new World();
  for (const [files, install, check] of CASES) {
    for (const [path, text] of Object.entries(files)) world.write(join(world.repo, path), text);
    const { contents } = await world.call('project.init', { repoRoot: world.repo, dryRun: true });
    expect(contents[SETUP].split('\n')).toContain(install);
    expect(contents[CHECK].split('export CI=true\n')[1]).toBe(`${check}\n`);
    expect(world.sh('test ! -e .openclaw; test ! -e .coppice.toml; git clean -fdq; git status -s')).toBe('');
  }
});

test('setup builds what the tests import from outside git, each package after those that it uses', async () => {
  const world = new World();
  const built = (name, more) => JSON.stringify({ name, main: 'dist/i.js', scripts: { build: 'x' }, ...more });
  const builds = async (files) => {
    for (const [path, text] of Object.entries(files)) world.write(join(world.repo, path), text);
    const { contents } = await world.call('project.init', { repoRoot: world.repo, dryRun: true });
    return contents[SETUP].split('\n').filter((line) => line.includes('run build'));
  };
  expect(await builds({ 'package.json': built('one'), 'test/a.js': 'import "../src/i.js"' })).toEqual([]);
  expect(await builds({ 'test/b.js': 'require("../dist/i.js")' })).toEqual(['npm run build']);
  expect(
    await builds({
      'package.json': '{"workspaces": ["*"]}',
      'a/package.json': built('a', { dependencies: { b: '*' } }),
      'b/package.json': built('b', { devDependencies: { a: '*' } }),
      'c/package.json': built('c', { scripts: { build: 'x', prepare: 'npm run build' } }),
      'site/package.json': built('site', { main: undefined }),
    }),
  ).toEqual(['(cd ./b && npm run build)', '(cd ./a && npm run build)']);
});

test('a link to a device in place of a settings file is refused, not read for ever', async () => {
  const world = new World();
  for (const name of ['.worktreeinclude', '.coppice.toml']) {
    world.sh(`ln -s /dev/zero ${name}`);
    await expect(world.create()).rejects.toThrow(new RegExp(`${name}:? (it )?is not a regular file`));
  }
});

test('after init, a real npm workspace passes its tests in a new worktree, with its .env files', async () => {
  const world = new World();
  const off = () => world.call('worktrees.warm', { repoRoot: world.repo, mode: 'off' });
  await off();
  const files = {
    'package.json': '{"workspaces": ["packages/*"], "scripts": {"dev": "node server.js"}}',
    'packages/a/package.json': '{"name": "a", "version": "1.0.0"}',
    'packages/a/index.js': 'module.exports = __dirname;',
    'packages/b/package.json':
      '{"name": "b", "version": "1.0.0", "scripts": {"test": "cat .env.local; node -p \\"require(\'a\')\\""}}',
    'packages/b/.env.local': 'secret\n',
    'notes/.env[1]': '',
  };
  for (const [path, text] of Object.entries(files)) world.write(join(world.repo, path), text);
  world.sh('npm install --offline --no-audit --no-update-notifier; git add -A; git commit -qm npm');
  world.write(join(world.repo, '.openclaw/worktree-teardown.sh'), '');
  expect(await world.call('project.takeOffer', { repoRoot: world.repo })).toEqual({ offer: true });
  expect(await world.call('project.takeOffer', { repoRoot: world.repo })).toEqual({ offer: false });
  expect((await world.call('project.init', { repoRoot: join(world.repo, 'src') })).written).toHaveLength(4);
  expect((await loadProjectFile(world.repo)).commands).toEqual({ dev: 'PORT=$COPPICE_PORT npm run dev' });
  const { path } = await world.create();
  expect(world.sh(`npm_config_update_notifier=false "$REPO/${CHECK}" | tail -2; git status -s`, path)).toBe(
    `secret\n${path}/packages/a`,
  );
  expect(world.notices.join()).toContain('Copied node_modules');
});

test('init overwrites nothing, and writes through no link', async () => {
  const world = new World();
  world.sh('ln -s "$ROOT/nowhere" .coppice.toml; ln -s "$HOME" .openclaw');
  await expect(world.call('project.init', { repoRoot: world.repo })).rejects.toThrow('.openclaw is a link');
  world.sh('rm .openclaw; echo mine >.worktreeinclude');
  expect(await world.call('project.init', { repoRoot: world.repo })).toMatchObject({
    written: [SETUP, CHECK],
    kept: ['.coppice.toml', '.worktreeinclude'],
  });
  expect([fs.existsSync(join(world.root, 'nowhere')), world.sh('cat .worktreeinclude')]).toEqual([
    false,
    'mine',
  ]);
});

test('.coppice.toml reads the same however it was saved, and each error names the file and key', async () => {
  const world = new World();
  const load = (text) => {
    world.write(join(world.repo, '.coppice.toml'), text);
    return loadProjectFile(world.repo);
  };
  expect(await load('\ufeff\r\n[commands]  \r\n\r\ndev = "x" # y\r\n')).toEqual({ commands: { dev: 'x' } });
  for (const [text, key] of [
    ...['../x', '/etc', '~/x', 'a/../..', '.git/hooks', '.', 'a/*/b'].map((path) => [
      `dependencies.folders = ["${path}"]`,
      'dependencies.folders.0',
    ]),
    ['dependencies.key_files = ["../lock"]', 'dependencies.key_files.0'],
    ['dependencies.folders = "node_modules"', 'dependencies.folders'],
    ['scripts.require_trust = false', '"scripts"'],
    ['agent.permissions = "all"', '"agent"'],
    ['commands.dev =\u00a0"x"', 'no-break space'],
    ['[commands]\rdev = "x"', 'bare CR'],
    ['commands.agent = "x"', 'commands.agent'],
    ['commands."a b" = "x"', 'commands.a b'],
    ['commands.dev = ["x"]', 'commands.dev'],
  ]) {
    const { message } = await load(text).catch((error) => error);
    expect([message?.includes(join(world.repo, '.coppice.toml')), message]).toEqual([
      true,
      expect.stringContaining(key),
    ]);
  }
});
