import fs from 'node:fs';
import { join } from 'node:path';
import { flushDisk, paired, pairRow, time } from './measure.js';

const ROUNDS = 11;
const OWN_COMMITS = 3;

/** Each side has a clone of its own, so that each has the same commit to fetch in every round. */
export async function* sync(site) {
  site.generate(20_000);
  const [origin, plain] = ['origin.git', 'plain'].map((name) => join(site.root, name));
  site.git('clone', '-q', '--bare', '.', origin);
  site.git('clone', '-q', origin, plain);
  site.git('remote', 'add', 'origin', origin);
  site.git('fetch', '-q');
  const { path } = site.create('task');
  for (const folder of [path, plain]) {
    for (let n = 0; n < OWN_COMMITS; n++) {
      fs.appendFileSync(join(folder, `src/area-0/module-0/file-${n + 1}.ts`), '// mine\n');
      site.git('-C', folder, 'commit', '-qam', `Mine ${n}`);
    }
  }
  const colleague = join(site.root, 'colleague');
  site.git('clone', '-q', origin, colleague);
  let pushedFor;
  const afterPush = (work) => (round) => {
    if (pushedFor !== round) {
      pushedFor = round;
      site.work(colleague, { edited: 20 });
      site.git('-C', colleague, 'commit', '-qam', `Theirs ${round}`);
      site.git('-C', colleague, 'push', '-q');
    }
    flushDisk();
    return time(work);
  };
  const byGit = () => {
    site.git('-C', plain, 'fetch', '-q');
    site.git('-C', plain, 'rebase', '-q', 'origin/main');
  };
  const bySync = () => {
    const { by } = JSON.parse(site.coppice('sync', 'task'));
    if (by !== 'rebase') throw new Error('There was nothing to rebase.');
  };
  yield pairRow('`sync`, 20,000 files', await paired(ROUNDS, afterPush(bySync), afterPush(byGit)), 1.5);
}
