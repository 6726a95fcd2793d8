import { spawnSync } from 'node:child_process';
import { test } from 'vitest';

/** `test`, or a visible skip when something that it needs is absent. CI allows no skip. */
export function testWith(what, isPresent = succeeds(`command -v ${what}`)) {
  if (isPresent) return test;
  if (process.env.COPPICE_TEST_NO_SKIP)
    throw new Error(`These tests need ${what}, and skipping is not allowed.`);
  console.warn(`Skipping the tests that need ${what}.`);
  return test.skip;
}

export function succeeds(script) {
  return spawnSync('sh', ['-c', script], { stdio: 'ignore' }).status === 0;
}

/**
 * `test` where git is at least `version`. An older git is a supported one, so this skip is allowed, except
 * in the run on a current git, which takes in every test file that calls this.
 */
export function testWithGit(version) {
  if (hasGit(version)) return test;
  if (process.env.COPPICE_TEST_CURRENT_GIT)
    throw new Error(`These tests need git ${version}, and skipping is not allowed.`);
  console.warn(`Skipping the tests that need git ${version}. "npm run test:current-git" runs them.`);
  return test.skip;
}

/** Whether the git on PATH is at least `version`, such as '2.54'. */
export function hasGit(version) {
  const [present] = /\d+(\.\d+)+/.exec(spawnSync('git', ['version'], { encoding: 'utf8' }).stdout);
  return present.localeCompare(version, 'en', { numeric: true }) >= 0;
}
