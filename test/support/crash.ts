import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PROJECT } from './world.ts';

const PRELOAD = join(PROJECT, 'test/support/crash-preload.cjs');

/** SIGKILL; ENOSPC from that step on; Ctrl-C. */
export const FAULTS = ['kill', 'full', 'interrupt'];

/** A sweep runs the command dozens of times. */
export const SWEEP = { timeout: 1_200_000 };

/** `npm run test:crash` takes every step, and `npm test` a sample. */
export const IS_THOROUGH = Boolean(process.env.COPPICE_TEST_THOROUGH);
const STRIDE = IS_THOROUGH ? 1 : 13;

/**
 * Runs the built command once for each of its steps, with `fault` striking there, and at last undisturbed.
 * Each run starts from the world as it is now. `check` gets the command's result, in which `struck` names
 * the step.
 */
export async function atEveryStep(world, fault, args, check) {
  const saved = `${world.root}.saved`;
  world.defer(() => fs.rmSync(saved, { recursive: true, force: true }));
  await deleted(world, `-path '*/trash/*'`);
  world.sh(`cp -a "$ROOT" "${saved}"`, '/');
  for (let step = 1; ; step += STRIDE) {
    const result = await strikeAt(world, fault, step, args);
    try {
      if (result.struck) expect(result.signal).toBe(fault === 'kill' ? 'SIGKILL' : null);
      expect(result.stdout).not.toContain('"code":"internal"');
      await check(result);
    } catch (error) {
      const told = [result.stdout, result.stderr, ...world.notices].join('\n');
      error.message = `After ${fault} at step ${step} (${result.struck}): ${error.message}\n${told}`;
      throw error;
    }
    if (!result.struck) return;
    world.notices.length = 0;
    // The second try is for a deletion that is still going on in the background.
    world.sh(`rm -rf "$ROOT" || rm -rf "$ROOT"; cp -a "${saved}" "$ROOT"`, '/');
  }
}

/** Waits for a deletion that goes on in the background. `find` complains of what vanishes under it. */
function deleted(world, test) {
  return expect.poll(() => world.sh(`find . ${test} -prune -print || true`, world.root)).toBe('');
}

export async function strikeAt(world, fault, step, args) {
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`,
    COPPICE_TEST_CRASH: JSON.stringify({ fault, step }),
  };
  const result = await world.cli(['--json', ...args], { env });
  const unknown = /^unknown to the sweep: (.*)/m.exec(result.stderr)?.[1];
  if (unknown) throw new Error(`Say in test/support/git-effects.cjs what this changes: ${unknown}`);
  return { ...result, struck: /^struck at: (.*)/m.exec(result.stderr)?.[1] };
}

/**
 * Gives the next command its turn, and expects disk and git to hold what the records say and no more.
 * `branches` are those, besides main, that no live worktree accounts for. Returns the records.
 */
export async function expectSettled(world, { branches = [] } = {}) {
  const records = await world.records();
  // On a full disk, what is discarded lies where it was until it is deleted.
  await deleted(world, `-name '.coppice-trash-*'`);
  const live = records.filter(({ removedAt }) => !removedAt);
  const removed = records.filter(({ removedAt }) => removedAt);
  const list = (...path) => (fs.existsSync(join(...path)) ? fs.readdirSync(join(...path)).sort() : []);
  const gitDir = join(world.repo, '.git');
  const refs = world.sh('git for-each-ref --format="%(refname)"').split('\n');
  const under = (prefix) =>
    refs.filter((ref) => ref.startsWith(prefix)).map((ref) => ref.slice(prefix.length));
  const withSnapshot = records.flatMap(({ id, snapshotRef }) => (snapshotRef ? id : [])).sort();
  expect({
    journal: list(world.state, 'journal').filter((name) => name.endsWith('.json')),
    folders: list(world.state, 'worktrees').flatMap((name) => list(world.state, 'worktrees', name)),
    stores: list(world.state, 'snapshots'),
    registered: list(gitDir, 'worktrees').length,
    leftInGit: fs
      .readdirSync(gitDir, { recursive: true })
      .filter((path) => /^coppice-|\.lock$|\/locked$/.test(path)),
    branches: under('refs/heads/'),
    snapshots: under('refs/openclaw/snapshots/'),
    pins: under('refs/coppice/pins/').map((name) => name.slice(0, 36)),
  }).toEqual({
    journal: [],
    folders: live.map(({ name }) => name).sort(),
    stores: removed.map(({ id }) => id).sort(),
    registered: live.length,
    leftInGit: [],
    branches: ['main', ...branches, ...live.map(({ branch }) => branch)].sort(),
    snapshots: withSnapshot,
    pins: withSnapshot,
  });
  return records;
}
