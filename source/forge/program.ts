import { delimiter, isAbsolute } from 'node:path';
import { CoppiceError } from '../model/errors.ts';
import { type CaptureOptions, capture, type Environment, findProgram } from '../system/process.ts';

export type Caller = { env: Environment; signal?: AbortSignal };
/** gh or glab, aimed at one host. */
export type Program = Caller & { name: 'gh' | 'glab'; host: string };

const PATIENCE_MS = 30_000;

/** Nothing may prompt, colour or add to the output, or make a request of its own. */
const QUIET = {
  NO_COLOR: '1',
  CLICOLOR_FORCE: undefined,
  DEBUG: undefined,
  GH_DEBUG: undefined,
  GH_FORCE_TTY: undefined,
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_PROMPT_DISABLED: '1',
  GLAB_CHECK_UPDATE: 'false',
  GLAB_DEBUG_HTTP: undefined,
  GLAB_SEND_TELEMETRY: 'false',
  GIT_DIR: undefined,
};

/** A relative folder on PATH would let a checkout supply the program. */
export const pathOf = (name: string, { PATH = '' }: Environment) =>
  findProgram(name, { PATH: PATH.split(delimiter).filter(isAbsolute).join(delimiter) });

/** Runs outside every repository, since glab takes settings from the one that it is in. */
export async function run(
  { name, host, env, signal }: Caller & { name: string; host: string },
  args: string[],
  options: CaptureOptions = {},
) {
  const program = pathOf(name, env);
  if (!program) throw new CoppiceError('no-forge', `${name} was not found on PATH.`, `Install ${name}.`);
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const command = { program, args, cwd: '/', env: { ...env, ...QUIET } };
  try {
    return await capture(command, {
      ...options,
      signal: signal ? AbortSignal.any([signal, patience]) : patience,
    });
  } catch (error) {
    if (!patience.aborted) throw error;
    throw new CoppiceError(
      'forge-unreachable',
      `${host} did not answer ${name} within ${PATIENCE_MS / 1000} s.`,
      'Check the network, then try again.',
    );
  }
}
