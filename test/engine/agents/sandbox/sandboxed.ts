import { succeeds, testWith } from '../../../support/needs.ts';
import { World } from '../../../support/world.ts';

export const hasSandbox = succeeds('bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc true');
export const test = testWith('bubblewrap and user namespaces', hasSandbox);

/** A world whose agent runs its prompt as a shell script, in the sandbox. */
export function sandboxedWorld(container = '') {
  const world = new World();
  world.addShellAgent(`sandbox = "bubblewrap"\n${container}`);
  return world;
}

export const commit = (name) => `echo ${name} >${name}.txt; git add -A; git commit -qm ${name}`;
