// Packs the checkout, installs the package elsewhere with no nodegit, and uses it as a person and a program would.
// With --from-git it packs the last commit through a git URL. It needs the npm registry, so it is not a test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const project = fileURLToPath(new URL('..', import.meta.url));
const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'coppice-package-')));
const run = (program, args, options) =>
  execFileSync(program, args, {
    cwd: root,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    ...options,
  });
const env = {
  PATH: `${root}/node_modules/.bin:${process.env.PATH}`,
  HOME: root,
  COPPICE_STATE_DIR: join(root, 'state'),
};
const sh = (script) => run('sh', ['-ec', script], { env }).trim();

const PROGRAM = `import { readFileSync } from 'node:fs';
import { connectGateway } from 'coppice';
const token = readFileSync('state/gateway.token', 'utf8').trim();
const client = await connectGateway({ url: process.argv[2] ?? '', token });
const { worktrees } = await client.call('worktrees.list', {});
// @ts-expect-error: results are typed
worktrees[0]?.noSuchKey;
console.log(worktrees.map(({ name }) => name).join());
await client.close();
`;

try {
  const source = process.argv.includes('--from-git') ? `git+${pathToFileURL(project)}` : project;
  const [{ filename, files }] = JSON.parse(run('npm', ['pack', '--json', source]));
  assert.deepEqual(
    files
      .map(({ path }) => path)
      .filter((path) => !path.startsWith('dist/'))
      .sort(),
    ['README.md', 'package.json'],
  );
  fs.writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  // Not --omit=optional, which would also leave out node-pty's program for this platform.
  run('npm', ['install', '--ignore-scripts', '--prefer-offline', `./${filename}`]);
  fs.rmSync(join(root, 'node_modules/nodegit'), { recursive: true, force: true });

  const restored =
    sh(`git init -q repo; cd repo; git -c user.name=check -c user.email=check@example.invalid commit -q --allow-empty -m first
    coppice create --name task >&2; echo work >"$(coppice path task)/file"
    coppice remove task >&2; coppice restore task >&2; cat "$(coppice path task)/file"`);
  assert.equal(restored, 'work');
  assert.equal(JSON.parse(sh('coppice doctor --json')).backend, 'git');

  for (const name of ['program.js', 'program.ts']) fs.writeFileSync(join(root, name), PROGRAM);
  const { url } = JSON.parse(sh('coppice gateway --detach --port 0 --json'));
  try {
    assert.equal(sh(`node program.js ${url}`), 'task');
    const shown = sh(`mkdir -p state/agents/main
      printf '[agent]\\ncommand = ["sh"]\\ninteractive = ["sh"]\\n' >state/agents/main/agent.toml
      coppice new 'test -t 1 && echo terminal-$((1+1))' --repo repo --name live --detach >&2
      coppice wait live --timeout 60 >&2; coppice screen live`);
    assert.match(shown, /terminal-2/);
  } finally {
    sh('coppice gateway stop');
  }
  const types = [
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--types',
    'node',
    '--typeRoots',
    join(project, 'node_modules/@types'),
  ];
  run(join(project, 'node_modules/.bin/tsc'), [...types, 'program.ts'], { stdio: 'inherit' });
  console.log(`${filename} installs and works.`);
} finally {
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
