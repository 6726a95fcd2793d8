import { join } from 'node:path';
import { expect, test } from 'vitest';
import { worktreeEnvironment } from '../../../source/engine/setup/environment.ts';
import { layoutOf } from '../../../source/store/layout.ts';
import { World } from '../../support/world.ts';

function environmentIn(world, env, { sourceRoot = world.repo, state = world.state } = {}) {
  const layout = layoutOf(state);
  const place = { path: layout.worktrees('f/task'), sourceRoot, port: 1 };
  return worktreeEnvironment({ host: { ...world.host, env }, layout }, place);
}

test('a script does not inherit what leads into the source checkout', async () => {
  const world = new World();
  const { repo, root } = world;
  world.sh('ln -s "$REPO/src" "$ROOT/linked"');
  world.addScript('setup', 'echo "$PATH|$VIRTUAL_ENV|$CONDA_DEFAULT_ENV|$PYTHONPATH|$NODE_PATH" >seen.log');
  Object.assign(world.env, {
    PATH: `${repo}/.venv/bin:${root}/linked:${process.env.PATH}:${repo}-tools`,
    VIRTUAL_ENV: `${repo}/.venv`,
    CONDA_PREFIX: `${repo}/env`,
    CONDA_DEFAULT_ENV: 'env',
    PYTHONPATH: `${repo}:src:/opt/lib`,
    NODE_PATH: `${repo}/node_modules/`,
  });
  const { path } = await world.create();
  expect(world.sh('cat seen.log', path)).toBe(`${process.env.PATH}:${repo}-tools|||src:/opt/lib|`);
});

test('a virtualenv elsewhere goes only if the source is installed in it', () => {
  const world = new World();
  const venv = join(world.home, 'venv');
  const env = { VIRTUAL_ENV: venv, PATH: `${venv}/bin:/bin` };
  expect(environmentIn(world, env)).toMatchObject(env);
  world.write(join(venv, 'lib/python3.12/site-packages/app.pth'), `${world.repo}/src\n`);
  expect(environmentIn(world, env)).not.toHaveProperty('VIRTUAL_ENV');
  expect(environmentIn(world, env).PATH).toBe('/bin');
});

test('a checkout of the home folder keeps the tools in it', () => {
  const world = new World();
  const env = { PATH: `${world.home}/.local/bin:/bin` };
  expect(environmentIn(world, env, { sourceRoot: world.home })).toMatchObject(env);
});

test("a state folder inside the source keeps a worktree's own entries, but not another's", () => {
  const world = new World();
  const state = join(world.repo, '.state');
  const [own, other] = ['task', 'other'].map((name) => `${state}/worktrees/f/${name}/bin`);
  const env = { PATH: `${own}:${other}:${state}/bin:${world.repo}/bin` };
  expect(environmentIn(world, env, { state }).PATH).toBe(`${own}:${state}/bin`);
});
