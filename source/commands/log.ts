import { CoppiceError } from '../model/errors.ts';
import type { LifecycleEvent } from '../model/events.ts';
import { printableLine } from '../model/text.ts';
import type { Handler } from './command.ts';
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
  return printableLine(
    `${time}  ${type.padEnd(13)} ${ok ? 'ok    ' : 'failed'} ${`${durationMs} ms`.padStart(9)}  ${name}${detail ? `: ${detail}` : ''}`,
  );
}
