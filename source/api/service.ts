import { setMaxListeners } from 'node:events';
import type { Context, Host, StateFolder } from '../engine/context.ts';
import { Live } from '../engine/sessions/live.ts';
import { withoutGitLocation } from '../git/environment.ts';
import { Git } from '../git/git.ts';
import { readers } from '../git/reader.ts';
import { CoppiceError, describeError } from '../model/errors.ts';
import type { Broadcast } from '../model/events.ts';
import { allows, type Scope } from '../model/scopes.ts';
import { validate } from '../model/validate.ts';
import { DEFAULT_CONFIG, loadConfig } from '../store/config.ts';
import { Journal } from '../store/journal.ts';
import { type Layout, openStateFolder } from '../store/layout.ts';
import { Registry } from '../store/registry.ts';
import { BoundedLog } from '../system/bounded-log.ts';
import { listFolder } from '../system/files.ts';
import { findMethod } from './find-method.ts';
import type { Caller } from './method.ts';
import type { MethodName, Result } from './methods.ts';
import { watchState } from './watch.ts';

const EVENT_LOG_BYTES = 1024 * 1024;
const HOUR_MS = 3_600_000;
/** Lets a UI draw, and a gateway answer, before the first cleanup. */
const FIRST_CLEANUP_MS = 60_000;

/** Runs the method table on one state folder. A gateway has one for all its clients. */
export class Service {
  readonly #state: StateFolder;
  readonly #host: Host;
  readonly #git: Git;
  readonly #openReader: Context['openReader'];
  readonly #live: Live;
  readonly #listeners = new Set<(broadcast: Broadcast) => void>();
  readonly #calls = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #unwatch: (() => void) | undefined;
  #cleanup: NodeJS.Timeout | undefined;

  constructor(host: Host, options = { longLived: false }) {
    setMaxListeners(0, this.#closing.signal);
    const layout = openStateFolder(host.env, host.home);
    const events: StateFolder['events'] = new BoundedLog(layout.events, EVENT_LOG_BYTES);
    this.#state = { layout, events, registry: new Registry(layout), journal: new Journal(layout) };
    this.#host = { ...host, env: withoutGitLocation(host.env) };
    this.#git = Git.using(this.#host.env);
    this.#openReader = readers(this.#git, options);
    this.#live = new Live(this.#broadcast, host.now);
  }

  get layout(): Layout {
    return this.#state.layout;
  }

  get turnCount(): number {
    return this.#live.turnCount;
  }

  /** Checks the scope and the parameters, settles interrupted operations, and calls the handler. */
  invoke<Name extends MethodName>(name: Name, params: unknown, caller: Caller): Promise<Result<Name>>;
  invoke(name: string, params: unknown, caller: Caller): Promise<unknown>;
  async invoke(name: string, params: unknown, caller: Caller): Promise<unknown> {
    const call = new AbortController();
    setMaxListeners(0, call.signal);
    const abort = () => call.abort();
    const signals = [this.#closing.signal, ...(caller.signal ? [caller.signal] : [])];
    for (const signal of signals) signal.aborted ? abort() : signal.addEventListener('abort', abort);
    const result = this.#run(name, params, { ...caller, signal: call.signal });
    this.#calls.add(result);
    try {
      return await result;
    } catch (error) {
      const { code, message, hint } = describeError(error);
      throw error instanceof CoppiceError
        ? error
        : Object.assign(new CoppiceError(code, message, hint), { cause: error });
    } finally {
      this.#calls.delete(result);
      for (const signal of signals) signal.removeEventListener('abort', abort);
    }
  }

  /** Hears this process's events, and the changes that any process makes to the state folder. */
  subscribe(listener: (broadcast: Broadcast) => void): () => void {
    this.#listeners.add(listener);
    this.#unwatch ??= watchState(this.#state, this.#host.now, this.#broadcast);
    return () => this.#listeners.delete(listener);
  }

  /** Counts a UI that can answer suggestions and permission requests, until the result is called. */
  attachUi(): () => void {
    return this.#live.attach();
  }

  cleanUpHourly(delay = FIRST_CLEANUP_MS): void {
    const cleanUp = async () => {
      // A failure shows as soon as a person calls anything.
      await this.invoke('worktrees.gc', {}, { scopes: ['operator.admin'] }).catch(() => {});
      if (!this.#closing.signal.aborted) this.cleanUpHourly(HOUR_MS);
    };
    clearTimeout(this.#cleanup);
    this.#cleanup = setTimeout(cleanUp, delay).unref();
  }

  /** Stops every turn and call, and waits until each has left its work whole. */
  async close(): Promise<void> {
    clearTimeout(this.#cleanup);
    this.#closing.abort();
    await this.#live.stop();
    await Promise.allSettled(this.#calls);
    await this.#live.close();
    this.#unwatch?.();
  }

  readonly #broadcast = (broadcast: Broadcast): void => {
    for (const listener of this.#listeners) listener(broadcast);
  };

  async #run(name: string, rawParams: unknown, caller: Caller): Promise<unknown> {
    const method = await findMethod(name);
    if (!method) throw new CoppiceError('unknown-method', `unknown method: ${name.slice(0, 100)}`);
    expectScope(caller, method.scope);
    const params = validate(method.input, rawParams ?? {}, 'invalid-params', `Invalid ${name} parameters`);
    const loading = loadConfig(this.layout.config);
    const trusted = allows(caller.scopes, 'operator.admin');
    const context: Context = {
      ...this.#state,
      host: this.#host,
      config: await (method.worksOnDamage ? loading.catch(() => DEFAULT_CONFIG) : loading),
      git: trusted ? this.#git : this.#git.withoutHooks(),
      openReader: this.#openReader,
      live: this.#live,
      trusted,
      signal: caller.signal,
      notify: (kind, text) => caller.onNotice?.({ kind, text }),
      broadcast: this.#broadcast,
    };
    if (!trusted && method.needsAdmin?.(params, context))
      expectScope(
        caller,
        'operator.admin',
        "This token reaches only an agent's own workspace, as set in its agent.toml.",
      );
    if (!method.worksOnDamage) {
      context.registry.read();
      if (context.journal.ids().length > 0)
        await (await import('../engine/recovery.ts')).recoverInterrupted(context);
      if (listFolder(this.layout.sandboxes()).length > 0)
        await (await import('../engine/agents/sandbox-git.ts')).recoverSandboxes(context);
    }
    return method.handler(context, params, caller);
  }
}

function expectScope({ scopes }: Caller, needed: Scope, hint?: string): void {
  if (!allows(scopes, needed)) throw new CoppiceError('forbidden', `missing scope: ${needed}`, hint);
}
