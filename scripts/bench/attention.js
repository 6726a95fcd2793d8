import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, ms, percentile } from './measure.js';

const ROUNDS = 30;
/** Reports each state that it reads from the pipe $0. */
const AGENT = 'exec <>"$0"; while read -r state; do printf "\\033]7501;state=%s\\007" "$state"; done';

/** From a live agent's status sequence to a client's row and event, and to `notify.command`. */
export async function* attention(site) {
  site.generate(100);
  const [pipe, told] = [join(site.root, 'pipe'), join(site.root, 'told')];
  site.run('mkfifo', pipe);
  fs.writeFileSync(told, '');
  fs.mkdirSync(join(site.state, 'agents/main'), { recursive: true, mode: 0o700 });
  const interactive = JSON.stringify(['sh', '-c', AGENT, pipe]);
  fs.writeFileSync(
    join(site.state, 'agents/main/agent.toml'),
    `[agent]\ncommand = ["sh"]\ninteractive = ${interactive}\n`,
  );
  fs.writeFileSync(
    join(site.state, 'config.toml'),
    `[notify]\ndesktop = false\ncommand = ${JSON.stringify(['tee', '-a', told])}\n`,
  );
  const client = await (await site.startGateway()).connect();
  const watcher = fs.watch(told);
  const hears = (test) =>
    new Promise((resolve) => {
      const stop = client.subscribe(async ({ event }) => (await test(event)) && resolve(stop()));
    });
  const rowSays = (wanted) =>
    hears(
      async (event) =>
        event === 'sessions.changed' && (await client.call('sessions.list', {})).sessions[0].state === wanted,
    );
  const times = { 'its row': [], "a UI's notification": [], '`notify.command`': [] };
  try {
    site.coppice('new', '--detach');
    for (let round = 0; round < ROUNDS; round++) {
      await Promise.all([rowSays('running'), fs.promises.writeFile(pipe, 'working\n')]);
      await sleep(500);
      const [state, row] = round % 2 ? ['done', 'idle'] : ['blocked', 'waiting'];
      const arrivals = [
        rowSays(row),
        hears((event) => event === 'sessions.attention'),
        once(watcher, 'change'),
      ];
      const began = performance.now();
      fs.writeFileSync(pipe, `${state}\n`);
      await Promise.all(
        Object.values(times).map((list, index) =>
          arrivals[index].then(() => list.push(performance.now() - began)),
        ),
      );
      await sleep(500);
    }
  } finally {
    watcher.close();
    site.coppice('session', 'stop', JSON.parse(site.coppice('session', 'list')).sessions[0].key);
  }
  for (const [what, list] of Object.entries(times))
    yield [
      `An agent's status sequence to ${what}`,
      `${ms(median(list))}; ${ms(percentile(list, 0.95))} at the 95th percentile`,
      '',
      '',
      '250 ms',
    ];
}
