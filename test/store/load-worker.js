// One of the processes of the load test. It prints what it believes to be true of its worktrees.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { embeddedClient } from '../../source/api/embedded.ts';
import { Service } from '../../source/api/service.ts';

const [worker, operations] = process.argv.slice(2).map(Number);
const { env } = process;
const client = embeddedClient(
  new Service({ env, home: env.HOME, umask: process.umask(), now: Date.now, self: [] }),
);
const mine = new Map();
let seed = worker + 1;

function pick(items) {
  seed = (seed * 48_271) % 2_147_483_647;
  return items[seed % items.length];
}

function write(record, text) {
  for (const file of ['a.txt', 'new.txt', '.env']) fs.writeFileSync(join(record.path, file), text);
  mine.set(record.id, { ...record, text });
}

async function create(step) {
  write(
    await client.call('worktrees.create', { repoRoot: env.REPO, name: `w${worker}-${step}` }),
    `${worker} ${step}`,
  );
}

/** Every worker wants this one. Losing the race is no failure. */
async function contend() {
  await client.call(pick(['worktrees.remove', 'worktrees.restore']), { id: 'shared' }).then(
    (result) => assert.equal(result.snapshotError, undefined),
    (error) => assert.match(error.message, /has (not )?been removed/),
  );
}

async function toggle(step) {
  const { id, removedAt, text } = pick([...mine.values()]);
  if (!removedAt) {
    assert.equal((await client.call('worktrees.remove', { id })).snapshotError, undefined);
    return mine.set(id, { ...mine.get(id), removedAt: 1 });
  }
  if (pick([true, false, false, false])) {
    await client.call('worktrees.purge', { id });
    return mine.delete(id);
  }
  const record = await client.call('worktrees.restore', { id });
  for (const file of ['a.txt', 'new.txt', '.env'])
    assert.equal(fs.readFileSync(join(record.path, file), 'utf8'), text);
  return write(record, `${worker} ${step}`);
}

const collect = () => client.call('worktrees.gc', {});
const list = () => client.call('worktrees.list', {});

for (let step = 0; step < operations; step++) {
  await (mine.size === 0 ? create : pick([create, toggle, toggle, toggle, toggle, contend, collect, list]))(
    step,
  );
}
await client.close();
console.log(JSON.stringify([...mine.values()]));
