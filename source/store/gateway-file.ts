import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import { validate } from '../model/validate.ts';
import { exists } from '../system/files.ts';
import { isLocked, tryLock, withLock } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

const runningGateway = z.object({
  url: z.string(),
  pid: z.int().check(z.gte(1)),
  startedAt: z.number(),
  /** Of its TLS certificate, by which clients on this machine know it under any name. */
  fingerprint: z.optional(z.string()),
});
export type RunningGateway = z.infer<typeof runningGateway>;

const detailsFile = (layout: Layout) => join(layout.root, 'gateway.json');
const gatewayLock = (layout: Layout) => layout.locks('gateway');

/** The gateway that serves this state folder. The details that a killed one left behind do not count. */
export async function findGateway(layout: Layout): Promise<RunningGateway | undefined> {
  if (!exists(detailsFile(layout))) return undefined;
  return inTurn(layout, () => (isLocked(gatewayLock(layout)) ? readDetails(layout) : undefined));
}

/** True from a gateway's start until its last run has stopped, which is longer than it serves. */
export function isGatewayClaimed(layout: Layout): Promise<boolean> {
  return inTurn(layout, () => isLocked(gatewayLock(layout)));
}

/** Makes this process the state folder's only gateway, until `release`. */
export function claimGateway(layout: Layout) {
  const withdraw = () => fs.rmSync(detailsFile(layout), { force: true });
  const announce = (details: RunningGateway) => writeVersioned(detailsFile(layout), details);
  return inTurn(layout, () => {
    const release = tryLock(gatewayLock(layout));
    if (!release) throw alreadyRunning(layout);
    withdraw();
    return { announce, withdraw, release };
  });
}

/** Testing a lock takes it for a moment, which another process must not mistake for a gateway. */
function inTurn<Result>(layout: Layout, work: () => Result): Promise<Result> {
  return withLock(layout.locks('gateway-turn'), work);
}

function readDetails(layout: Layout): RunningGateway | undefined {
  const content = readVersioned<object>(detailsFile(layout));
  return content && validate(runningGateway, content, 'system', `${detailsFile(layout)} is damaged`);
}

function alreadyRunning(layout: Layout): CoppiceError {
  const other = readDetails(layout);
  if (!other) return new CoppiceError('taken', `Another gateway is starting or stopping on ${layout.root}.`);
  return new CoppiceError(
    'taken',
    `A gateway is already running on ${layout.root}, at ${other.url} (pid ${other.pid}).`,
    '"coppice gateway stop" ends it.',
  );
}
