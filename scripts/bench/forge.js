import { setTimeout as sleep } from 'node:timers/promises';
import { Project } from '../../fixtures/forges/project.js';
import { installedPrograms, requestsTo, SERVER, signIn } from '../../fixtures/forges/set-up.js';
import { goOffline } from '../../fixtures/go-offline.js';
import { ms, percentile, time } from './measure.js';
import { openUi } from './screen.js';

const WORKTREES = 50;
const SECONDS = 75;
const FORGE_MS = 8000;

/** Two UIs, each of which would ask for itself, and the real gh against a mock that is slow to answer. */
export async function* forge(site) {
  const programs = installedPrograms();
  if (!programs) throw new Error('This needs gh and glab. Run scripts/install-forges.sh.');
  const stops = [];
  try {
    site.env.ROOT = site.root;
    const offline = { root: site.root, env: site.env, defer: (stop) => stops.unshift(stop) };
    await addPullRequests(site, await goOffline(offline, { server: SERVER, programs }));
    const ends = performance.now() + SECONDS * 1000;
    const [ui, other] = [openUi(site, '--embedded'), openUi(site, '--embedded')];
    stops.unshift(ui.close, other.close);
    await ui.shows(/task-49/);
    const answered = ui.shows(/#\d+ ✓/);
    while (requestsTo(site.root).length === 0 && performance.now() < ends) await sleep(50);
    const delays = await keyDelays(ui, (requestsTo(site.root)[0]?.at ?? 0) + FORGE_MS);
    await answered;
    await sleep(ends - performance.now());
    const times = requestsTo(site.root).map(({ at }) => at);
    const gap = Math.min(...times.slice(1).map((at, before) => at - times[before]));
    yield [
      `Forge requests in ${SECONDS} s, two UIs, ${WORKTREES} pull requests`,
      times.length > 1 ? `${times.length}, ${Math.round(gap / 1000)} s apart` : times.length,
      '',
      '',
      'One a minute',
    ];
    yield [
      `Key to frame while a request waits ${FORGE_MS / 1000} s for its answer`,
      `${ms(percentile(delays, 0.95))} at the 95th percentile, ${ms(Math.max(...delays))} at most`,
      '',
      '',
      'No wait',
    ];
  } finally {
    for (const stop of stops) await stop();
  }
}

async function addPullRequests(site, url) {
  site.generate(100);
  const gateway = await site.startGateway();
  const client = await gateway.connect();
  const branches = [];
  for (let n = 0; n < WORKTREES; n++)
    branches.push((await client.call('worktrees.create', { repoRoot: site.repo, name: `task-${n}` })).branch);
  await gateway.stop();
  site.git('clone', '-q', '--bare', '.', '../origin.git');
  site.git('remote', 'add', '--fetch', 'origin', '../origin.git');
  signIn(site, 'gh', url);
  const project = new Project(site.root);
  project.state.delayMs = FORGE_MS;
  const head = site.git('rev-parse', 'HEAD').trim();
  for (const branch of branches) project.add({ branch, head, checks: 'passing' });
}

/** Steps down one row and up again, until the time `until`. */
async function keyDelays(ui, until) {
  const delays = [];
  while (Date.now() < until) {
    const [key, row] = delays.length % 2 ? ['k', 49] : ['j', 48];
    const shown = ui.shows(new RegExp(`❯[^\\n]{0,40}task-${row}\\b`));
    delays.push(await time(() => Promise.all([shown, ui.press(key)])));
    await sleep(50);
  }
  return delays;
}
