import { CoppiceError } from '../model/errors.ts';
import type { LifecycleEvent } from '../model/events.ts';
import type { HealthReport } from '../model/health.ts';
import { formatSize, harmless, harmlessLine } from '../model/text.ts';
import { currentFolder } from './arguments.ts';
import { columns } from './columns.ts';
import { EXIT, type Handler } from './command.ts';
import { print } from './output.ts';

export const log: Handler = async ({ flags, call, connect, signal }) => {
  if (!flags.follow) {
    const json = await call('events.list', {});
    return { json, text: () => json.events.map(describeEvent).join('\n') || 'Nothing has happened yet.' };
  }
  let end = () => {};
  const ended = new Promise<void>((resolve) => {
    end = resolve;
  });
  signal.addEventListener('abort', end);
  const show = (event: LifecycleEvent) =>
    print(flags.json ? JSON.stringify(event) : describeEvent(event)) || end();
  // Subscribed before listing, so that no event falls between the two; one in both is printed once.
  const early: LifecycleEvent[] = [];
  let listed: Set<string> | undefined;
  const showIfNew = (event: LifecycleEvent) => listed?.delete(JSON.stringify(event)) || show(event);
  const client = await connect();
  client.subscribe(({ event, payload }) => {
    if (event === 'connection') end();
    if (event === 'worktrees.lifecycle') listed ? showIfNew(payload) : early.push(payload);
  });
  const { events } = await call('events.list', {});
  events.forEach(show);
  listed = new Set(events.slice(-1000).map((event) => JSON.stringify(event)));
  early.forEach(showIfNew);
  await ended;
  const obstacle = client.obstacle('events.list');
  if (obstacle) throw new CoppiceError('unavailable', obstacle);
  return undefined;
};

function describeEvent({ at, type, name, ok, durationMs, detail }: LifecycleEvent): string {
  const time = new Date(at).toLocaleString('sv');
  return harmlessLine(
    `${time}  ${type.padEnd(13)} ${ok ? 'ok    ' : 'failed'} ${`${durationMs} ms`.padStart(9)}  ${name}${detail ? `: ${detail}` : ''}`,
  );
}

export const doctor: Handler = async ({ flags, call }) => {
  const json = await call('state.doctor', { fix: flags.fix, repoRoot: currentFolder() });
  return { json, text: () => describeHealth(json), exitCode: json.ok ? EXIT.done : EXIT.failed };
};

async function describeHealth({
  git,
  node,
  backend,
  stateDir,
  disk,
  spares,
  findings,
}: HealthReport): Promise<string> {
  const used = `worktrees ${formatSize(disk.worktreesBytes)}, snapshots ${formatSize(disk.snapshotsBytes)}, spares ${formatSize(disk.sparesBytes)}`;
  const facts = await columns([
    ['git', git ?? 'unusable'],
    ['Node', node],
    [
      'Backend',
      backend === 'nodegit'
        ? 'nodegit in the UI and the gateway; git elsewhere'
        : 'git (nodegit is not installed)',
    ],
    ['State', stateDir],
    ['Disk', `${used}; ${formatSize(disk.freeBytes)} free`],
    ...spares.map(({ repoRoot }) => ['Spare', repoRoot]),
  ]);
  const lines = findings.map(
    ({ subject, problem, remedy, fixed }) =>
      `${fixed ? 'fixed' : 'problem'}: ${subject}: ${problem}\n  ${remedy}`,
  );
  return `${facts}\n\n${harmless(lines.join('\n')) || 'Registry, disk and git agree.'}`;
}
