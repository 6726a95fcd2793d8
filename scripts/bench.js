// Times whole commands beside plain git, on generated repositories. docs/performance.md has the method.
// Usage: npm run bench [-- NAME...], where a name is one of the keys below.
import { cpus, release, totalmem, type } from 'node:os';
import { attention } from './bench/attention.js';
import { checkpoints } from './bench/checkpoints.js';
import { forge } from './bench/forge.js';
import { gatewayLoad } from './bench/gateway.js';
import { lifecycle, warm } from './bench/lifecycle.js';
import { list, status } from './bench/listing.js';
import { ready } from './bench/ready.js';
import { review } from './bench/review.js';
import { scale } from './bench/scale.js';
import { Site } from './bench/site.js';
import { sync } from './bench/sync.js';
import { tasks } from './bench/tasks.js';
import { terminals } from './bench/terminals.js';
import { keys, ui } from './bench/ui.js';

const USUAL = {
  lifecycle,
  warm,
  ready,
  sync,
  list,
  status,
  ui,
  keys,
  tasks,
  terminals,
  attention,
  checkpoints,
  review,
  forge,
  gateway: gatewayLoad,
};
const ALL = { ...USUAL, scale };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(USUAL);
const unknown = names.find((name) => !Object.hasOwn(ALL, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(ALL).join(', ')}.`);
  process.exit(2);
}

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}`;
console.log(
  `${machine}, Node ${process.versions.node}\n\n| Work | Coppice | Baseline | Ratio | Target |\n|---|---|---|---|---|`,
);
for (const name of names) {
  const site = new Site();
  try {
    for await (const cells of ALL[name](site)) console.log(`| ${cells.join(' | ')} |`);
  } finally {
    await site.close();
  }
}
