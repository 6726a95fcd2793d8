import { Project } from '../../fixtures/forges/project.js';
import { installedPrograms, requestsTo, SERVER, signIn } from '../../fixtures/forges/set-up.js';
import { testWith } from './needs.ts';
import { canGoOffline, goOffline } from './offline.ts';
import { DAY } from './world.ts';

export function testWithRealForges() {
  return installedPrograms()
    ? testWith('a network namespace (Linux, with unshare, nsenter and ip)', canGoOffline())
    : testWith('gh and glab, which scripts/install-forges.sh installs', false);
}

/** Gives the world an origin on the mock forge of `program`, and the real gh and glab, which reach nothing else. */
export async function addForge(world, program) {
  world.addOrigin();
  signIn(world, program, await goOffline(world, { server: SERVER, programs: installedPrograms() }));
  const project = () => new Project(world.root);
  return {
    get project() {
      return project();
    },
    requests: () => requestsTo(world.root),
    set(state) {
      const changed = project();
      Object.assign(changed.state, state);
      changed.save();
    },
    /** Moves the world's clock on, and gives what `pr status` then says. */
    later(minutes = 1) {
      world.daysLater += (minutes * 60_000 + 1) / DAY;
      return world.call('pullRequests.status');
    },
  };
}
