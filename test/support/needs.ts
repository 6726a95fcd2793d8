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
