import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ms, percentile, time, usageOf } from './measure.js';

const SECONDS = 60;
/** 50 lines of 80 characters a second, from a program that leaves the cores to the gateway. */
const STREAM = '$| = 1; for (1 .. 5000) { print "x" x 79, "\\n"; select(undef, undef, undef, 0.02) }';

export async function* gatewayLoad(site) {
  site.generate(50);
  fs.mkdirSync(join(site.state, 'agents/main'), { recursive: true });
  fs.writeFileSync(
    join(site.state, 'agents/main/agent.toml'),
    `[agent]\ncommand = ["perl"]\nworkspace = "${site.repo}"\n`,
  );
  const gateway = await site.startGateway();
  const clients = [];
  for (let n = 0; n < 100; n++) clients.push(await gateway.connect());
  for (let n = 0; n < 20; n++) await clients[0].call('sessions.create', { worktree: true, message: STREAM });
  await sleep(5000);

  const latencies = [];
  const end = performance.now() + SECONDS * 1000;
  const poll = async (client, n) => {
    await sleep(n * 5);
    while (performance.now() < end) {
      latencies.push(await time(() => client.call('worktrees.list', {})));
      await sleep(500);
    }
  };
  const sample = (_, n) => sleep(n * SECONDS * 250).then(() => usageOf(gateway.pid).megabytes);
  const [memory] = await Promise.all([Promise.all(Array.from({ length: 5 }, sample)), ...clients.map(poll)]);
  const work = 'Gateway, 100 clients, 20 agents streaming';
  yield [`${work}: \`worktrees.list\`, 99th percentile`, ms(percentile(latencies, 0.99)), '', '', '50 ms'];
  yield [`${work}: memory every 15 s`, `${memory.join(', ')} MB`, '', '', 'flat'];
}
