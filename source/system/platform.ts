/**
 * For tests on Linux. It names a folder of programs that behave as Apple's do; with it set, Coppice does as it
 * does on macOS, and looks there first for the system's programs.
 */
export const SIMULATION_VARIABLE = 'COPPICE_SIMULATE_MACOS';

const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/run/current-system/sw/bin';

// biome-ignore lint/style/noProcessEnv: the platform belongs to the process, not to one call.
const standIns = () => process.env[SIMULATION_VARIABLE];

export const isMacOS = (): boolean => process.platform === 'darwin' || !!standIns();

export const systemPath = (): string => (standIns() ? `${standIns()}:${SYSTEM_PATH}` : SYSTEM_PATH);
