import fs from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { SIMULATION_VARIABLE } from '../../source/system/platform.ts';
import { PROJECT } from './world.ts';

export const PLATFORMS = ['Linux', 'macOS'];

/** Until the test ends, this process and the world's commands do as on `platform`. Returns the stand-ins' folder. */
export function simulate(world, platform = 'macOS') {
  if (platform !== 'macOS' || process.platform === 'darwin') return undefined;
  const folder = join(world.root, 'apple');
  fs.cpSync(join(PROJECT, 'fixtures/macos'), folder, { recursive: true });
  world.env[SIMULATION_VARIABLE] = folder;
  vi.stubEnv(SIMULATION_VARIABLE, folder);
  world.defer(() => vi.unstubAllEnvs());
  return folder;
}
