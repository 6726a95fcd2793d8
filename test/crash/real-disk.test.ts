import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect } from 'vitest';
import { succeeds, testWith } from '../support/needs.ts';
import { World } from '../support/world.ts';

const test = testWith('a private mount namespace', succeeds('unshare -rm mount -t tmpfs tmpfs /tmp'));

// With ever more room, remove and then restore fail ever later, until both succeed.
const SCRIPT = `mkdir disk; mount -t tmpfs -o size=2m tmpfs disk; cp -a "$REPO" disk/repo; cd disk/repo
export COPPICE_STATE_DIR="$ROOT/disk/state"
coppice() { "$NODE" "$CLI" "$@" >>"$ROOT/told" 2>&1; }
look() { (cd "$task"; git status -sb --ignored; git ls-files -s; git reflog; cksum *.txt .env) | cksum; }
leave() { head -c $(($1 * 4096)) /dev/zero >../room; cat /dev/zero >../filler 2>/dev/null || true; rm ../room; }
coppice create --name task; task=$(echo "$COPPICE_STATE_DIR"/worktrees/*/task)
(cd "$task"; echo staged >a.txt; git add a.txt; seq 2000 >a.txt; seq 3000 >new.txt; echo x >.env)
before=$(look)
for command in remove restore; do
  for pages in $(seq 0 2 100); do
    leave $pages; coppice $command task && outcome=done || outcome=failed; rm ../filler
    coppice doctor
    echo $command $outcome
    if [ -e "$task" ]; then test "$(look)" = "$before"; fi
    if [ $command = remove ]; then test -e "$task" || break; else test ! -e "$task" || break; fi
  done
done
test "$(look)" = "$before"; git fsck --no-dangling --no-progress`;

test('remove and restore on a disk that really fills up', { timeout: 900_000 }, async () => {
  const world = new World();
  const [NODE, CLI] = world.host.self;
  const env = { ...world.env, NODE, CLI };
  const child = spawn('unshare', ['-rm', 'bash', '-ec', SCRIPT], { cwd: world.root, env });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => output.push(text));
  const [code] = await once(child, 'close');
  expect(code, output.join('') + fs.readFileSync(`${world.root}/told`, 'utf8').slice(-2000)).toBe(0);
  expect(output.join('')).toMatch(/^(remove failed\n)+remove done\n(restore failed\n)+(restore done\n)?$/);
});

const TWO_DISKS = `mkdir small own; mount -t tmpfs -o size=2m tmpfs small; mount -t tmpfs -o size=4m tmpfs own
export COPPICE_STATE_DIR="$ROOT/small/state"
coppice() { "$NODE" "$CLI" "$@" 2>&1; }
cd "$REPO"; task="$ROOT/own/task"; git worktree add -q "$task"; coppice adopt "$task"
head -c 3M /dev/urandom >"$task/big.log"; echo edit >"$task/a.txt"
coppice remove task && exit 1
test "$(git -C "$task" status -s --ignored | xargs)" = 'M a.txt !! big.log'; coppice doctor
truncate -s 1M "$task/big.log"; before=$(cd "$task"; cksum *.*); coppice remove task
until test -z "$(ls -A "$ROOT/own")"; do sleep 0.02; done
head -c 3500K /dev/zero >"$ROOT/own/filler"
coppice restore task && exit 1
test ! -e "$task"; coppice list --json | grep -q removedAt; test -z "$(ls "$COPPICE_STATE_DIR/journal")"
rm "$ROOT/own/filler"; coppice restore task; test "$(cd "$task"; cksum *.*)" = "$before"`;

test('a removal or a restore whose files do not fit on the other disk is undone', async () => {
  const world = new World();
  const [NODE, CLI] = world.host.self;
  Object.assign(world.env, { NODE, CLI, TWO_DISKS });
  const told = world.sh('unshare -rm bash -ec "$TWO_DISKS"', world.root);
  expect(told).toMatch(/do not fit on the disk of .*big\.log \(3\.0 MiB\).*not restored: .* do not fit/s);
});
