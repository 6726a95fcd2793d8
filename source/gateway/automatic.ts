import manifest from '../../package.json' with { type: 'json' };
import type { Host } from '../engine/core/context.ts';
import { isOlder } from '../model/versions.ts';
import { findGateway, type RunningGateway, withStartLock } from '../store/gateway-file.ts';
import type { Layout } from '../store/layout.ts';
import { detachGateway, retireAutomatic } from './daemon.ts';

/** All that an automatic gateway inherits. It serves many callers, and must hold the secrets of none. */
const INHERITED =
  /^(HOME|PATH|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|OPENCLAW_STATE_DIR|COPPICE_DEBUG)$/;

export const isOutdated = ({ automatic, release = '' }: RunningGateway) =>
  automatic === true && isOlder(release, manifest.version);

/** Starts a gateway for this state folder unless one is running, and replaces an automatic one of an older release. */
export async function ensureGateway(host: Host, layout: Layout, signal?: AbortSignal): Promise<void> {
  const willDo = async () => {
    const running = await findGateway(layout);
    return running !== undefined && !isOutdated(running);
  };
  if (await willDo()) return;
  const start = async () => {
    if (await willDo()) return;
    await retireAutomatic(layout);
    const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => INHERITED.test(name)));
    await detachGateway({ ...host, env }, layout, ['automatic'], signal);
  };
  await withStartLock(layout, start, signal);
}
