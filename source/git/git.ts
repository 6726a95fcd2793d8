import { delimiter, isAbsolute, join } from 'node:path';
import { CoppiceError, hasCode } from '../model/errors.ts';
import { exists } from '../system/files.ts';
import {
  type CaptureOptions,
  capture,
  type Environment,
  type Finished,
  findProgram,
} from '../system/process.ts';
import { gitFailure } from './failure.ts';
import { HOOKS_OFF, LIST_HOOKS, needsHookNames, offByName } from './hooks-off.ts';

export { gitFailure };

/** One finished run of git. It has no `code` if it could not start, or was interrupted. */
export type GitCall = { args: readonly string[]; cwd: string; code: number | undefined; durationMs: number };
export type GitOptions = { trace?: (call: GitCall) => void };

type Settings = GitOptions & {
  cwd: string;
  env: Environment;
  config: Readonly<Record<string, string>>;
  hooksOff?: boolean;
};
type Installed = { asking?: Promise<string>; version?: string };

/** The git program, aimed at one folder. Every method that changes its aim returns a new one. */
export class Git {
  readonly #settings: Settings;
  readonly #installed: Installed;

  private constructor(settings: Settings, installed: Installed) {
    this.#settings = settings;
    this.#installed = installed;
  }

  static using(env: Environment, { trace }: GitOptions = {}): Git {
    // Reading must never take the index lock from an agent, and some messages are parsed.
    const quiet = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en' };
    const config = { 'core.filesRefLockTimeout': '2000', 'core.packedRefsTimeout': '5000' };
    // A relative folder on PATH would find programs in whichever worktree git runs in.
    const PATH = env.PATH?.split(delimiter).filter(isAbsolute).join(delimiter);
    return new Git({ cwd: '/', env: { ...env, ...quiet, PATH }, config, trace }, {});
  }

  /** As `Git.using`, but the version is not asked again if `env` finds the same program. Only the trace is kept. */
  forEnvironment(env: Environment, { trace = this.#settings.trace }: GitOptions = {}): Git {
    const fresh = Git.using(env, { trace });
    const same = findProgram('git', fresh.#settings.env) === findProgram('git', this.#settings.env);
    return same ? new Git(fresh.#settings, this.#installed) : fresh;
  }

  /** Git in a folder of a repository that we know. A bare one is named, as `safe.bareRepository` may demand. */
  in(folder: string): Git {
    const has = (name: string) => exists(join(folder, name));
    return !has('.git') && has('HEAD') && has('objects') && has('refs')
      ? this.at(folder)
      : this.searchingFrom(folder);
  }

  /** Lets git find the repository from `cwd`, and judge whether it is safe to open. */
  searchingFrom(cwd: string): Git {
    return this.#with({ cwd }).withEnv({ GIT_DIR: undefined, GIT_WORK_TREE: undefined });
  }

  /** Names the repository outright, so that no parent folder or rewritten `.git` file can answer instead. */
  at(gitDir: string, workTree?: string): Git {
    return this.#with({ cwd: workTree ?? gitDir }).withEnv({ GIT_DIR: gitDir, GIT_WORK_TREE: workTree });
  }

  withEnv(env: Environment): Git {
    return this.#with({ env: { ...this.#settings.env, ...env } });
  }

  withConfig(config: Record<string, string>): Git {
    return this.#with({ config: { ...this.#settings.config, ...config } });
  }

  withoutHooks(): Git {
    return this.withConfig(HOOKS_OFF).#with({ hooksOff: true });
  }

  get runsHooks(): boolean {
    return !this.#settings.hooksOff;
  }

  /** What this writes is on the disk before it returns. */
  durably(): Git {
    return this.withConfig({ 'core.fsync': 'loose-object,reference', 'core.fsyncMethod': 'batch' });
  }

  /** For commands whose exit code is an answer. */
  async attempt(args: readonly string[], options?: CaptureOptions): Promise<Finished> {
    // Once that is known, git starts before this returns, and so works while its caller does.
    const version = this.#installed.version ?? (await this.version());
    const { cwd, env, config } = this.#settings;
    const overrides = Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    const named =
      !this.runsHooks && needsHookNames(version, args[0])
        ? offByName((await this.optional(LIST_HOOKS)) ?? '')
        : undefined;
    const settings = named ? { ...this.#settings, env: { ...env, ...named.env } } : this.#settings;
    try {
      return await run(settings, args, overrides.concat(named?.options ?? []), options);
    } catch (error) {
      if (exists(cwd)) throw error;
      throw new CoppiceError(
        'not-found',
        `${cwd} is missing.`,
        'If it has moved, run "coppice doctor --fix" in its new place.',
      );
    }
  }

  async bytes(args: readonly string[], options?: CaptureOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.code !== 0) throw gitFailure(args, result);
    return result.stdout;
  }

  async text(args: readonly string[], options?: CaptureOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  async lines(args: readonly string[], options?: CaptureOptions): Promise<string[]> {
    return (await this.text(args, options)).split('\n').filter(Boolean);
  }

  /** For commands that say "there is none" by exiting with 1. */
  async optional(args: readonly string[], options?: CaptureOptions): Promise<string | undefined> {
    const result = await this.attempt(args, options);
    if (result.code > 1) throw gitFailure(args, result);
    return result.code === 0 ? result.stdout.toString().replace(/\n$/, '') : undefined;
  }

  /** Fails if git is missing or too old. */
  async version(): Promise<string> {
    const installed = this.#installed;
    installed.asking ??= findVersion(this.#settings).catch((error) => {
      installed.asking = undefined;
      throw error;
    });
    installed.version = await installed.asking;
    return installed.version;
  }

  #with(settings: Partial<Settings>): Git {
    return new Git({ ...this.#settings, ...settings }, this.#installed);
  }
}

async function run(
  { cwd, env, trace }: Settings,
  args: readonly string[],
  overrides: readonly string[] = [],
  options?: CaptureOptions,
): Promise<Finished> {
  const started = process.hrtime.bigint();
  let result: Finished | undefined;
  try {
    result = await capture({ program: 'git', args: [...overrides, ...args], cwd, env }, options);
    return result;
  } finally {
    trace?.({ args, cwd, code: result?.code, durationMs: Number(process.hrtime.bigint() - started) / 1e6 });
  }
}

async function findVersion(settings: Settings): Promise<string> {
  const hint = 'Install git 2.39 or newer.';
  const { stdout } = await run({ ...settings, cwd: '/' }, ['--version']).catch((error) => {
    throw hasCode(error, 'ENOENT')
      ? new CoppiceError('git-unusable', 'git was not found on PATH.', hint)
      : error;
  });
  const [version = 'of unknown version', major = 0, minor = 0] =
    /(\d+)\.(\d+)\S*/.exec(stdout.toString()) ?? [];
  if (Number(major) * 1000 + Number(minor) >= 2039) return version;
  throw new CoppiceError('git-unusable', `git ${version} is too old: Coppice needs 2.39 or newer.`, hint);
}
