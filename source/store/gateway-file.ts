import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import { validate } from '../model/validate.ts';
import { exists, listFolder, replaceFile } from '../system/files.ts';
import { isLocked, tryLock, withLock } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readVersioned, toVersioned } from './versioned.ts';

const runningGateway = z.object({
  url: z.string(),
  pid: z.int().check(z.gte(1)),
  startedAt: z.number(),
  /** Of its TLS certificate, by which clients on this machine know it under any name. */
  fingerprint: z.optional(z.string()),
  automatic: z.optional(z.boolean()),
  /** The version of Coppice. The first did not say. */
  release: z.optional(z.string()),
});
export type RunningGateway = z.infer<typeof runningGateway>;

const RETIRED = 'retired-gateway-';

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

export async function expectNoGateway(layout: Layout, { exceptAutomatic }: { exceptAutomatic: boolean }) {
  const running = await findGateway(layout);
  if (running && !(running.automatic && exceptAutomatic)) throw alreadyRunning(layout);
}

/** Held from the decision to start a gateway until it serves, so that only one is started. */
export function withStartLock<Result>(layout: Layout, work: () => Promise<Result>, signal?: AbortSignal) {
  return withLock(layout.locks('gateway-start'), work, { signal });
}

/** Makes this process the state folder's only gateway, until `retire` or `release`. */
export function claimGateway(layout: Layout) {
  return inTurn(layout, () => {
    let held = tryLock(gatewayLock(layout));
    if (!held) throw alreadyRunning(layout);
    let isRetired = false;
    const withdraw = () => isRetired || fs.rmSync(detailsFile(layout), { force: true });
    withdraw();
    return {
      announce: (details: RunningGateway) => replaceFile(detailsFile(layout), toVersioned(details)),
      withdraw,
      release: () => held?.(),
      /** Returns false if it has retired already. */
      retire(): boolean {
        if (isRetired) return false;
        const serving = held;
        held = tryLock(layout.locks(RETIRED + process.pid));
        withdraw();
        isRetired = true;
        serving?.();
        return true;
      },
    };
  });
}

/** The processes of gateways that have made way for another, and are finishing their turns. */
export function retiredGateways(layout: Layout): number[] {
  return listFolder(layout.locks())
    .filter((name) => name.startsWith(RETIRED) && isLocked(layout.locks(name)))
    .map((name) => Number(name.slice(RETIRED.length)));
}

/** The first release tests a lock by taking it for a moment, which must not be mistaken for a gateway. */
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
