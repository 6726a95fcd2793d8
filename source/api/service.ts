import { setMaxListeners } from 'node:events';
import type { Context, Host, StateFolder } from '../engine/core/context.ts';
import { Live } from '../engine/core/live.ts';
import { closeTerminals, finishOrUndo, finishUnfinished } from '../engine/recovery/unfinished.ts';
import { type InboxCall, openInbox } from '../engine/sessions/ui-inbox.ts';
import { CoppiceError, describeError } from '../model/errors.ts';
import type { Broadcast } from '../model/events.ts';
import { allows, type Scope } from '../model/scopes.ts';
import { validate } from '../model/validate.ts';
import { DEFAULT_CONFIG, loadConfig } from '../store/config.ts';
import { Journal } from '../store/journal.ts';
import { type Layout, openStateFolder } from '../store/layout.ts';
import { Registry } from '../store/registry.ts';
import { BoundedLog } from '../system/bounded-log.ts';
import type { Environment } from '../system/process.ts';
import { findMethod } from './find-method.ts';
import { ForgeFollower, type UiEnvironment } from './forge-follower.ts';
import type { Caller } from './method.ts';
import type { MethodName, Result } from './methods.ts';
import { type Surroundings, surroundingsOf } from './surroundings.ts';
import { watchState } from './watch.ts';

const EVENT_LOG_BYTES = 1024 * 1024;
const HOUR_MS = 3_600_000;
/** Lets a UI draw, and a gateway answer, before the first cleanup. */
const FIRST_CLEANUP_MS = 60_000;

const UNLOGGED = new Set(['interrupted', 'untrusted', 'forbidden', 'unknown-method', 'invalid-params']);

/** Runs the method table on one state folder. A gateway has one for all its clients. */
export class Service {
  readonly #state: StateFolder;
  readonly #own: Surroundings;
  readonly #ofCallers = new WeakMap<Environment, Surroundings>();
  readonly #longLived: boolean;
  readonly #live: Live;
  readonly #listeners = new Set<(broadcast: Broadcast) => void>();
  readonly #calls = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  readonly #forges = new ForgeFollower();
  #unwatch: (() => void) | undefined;
  #closeInbox: (() => void) | undefined;
  #cleanup: NodeJS.Timeout | undefined;

  constructor(host: Host, options = { longLived: false }) {
    setMaxListeners(0, this.#closing.signal);
    const layout = openStateFolder(host.env, host.home);
    const events: StateFolder['events'] = new BoundedLog(layout.events, EVENT_LOG_BYTES);
    this.#state = { layout, events, registry: new Registry(layout), journal: new Journal(layout) };
    this.#longLived = options.longLived;
    this.#own = surroundingsOf(host, layout, options);
    this.#live = new Live(this.#broadcast);
  }

  get layout(): Layout {
    return this.#state.layout;
  }

  get turnCount(): number {
    return this.#live.turnCount;
  }

  /** Whether a call, or anything that outlasts one, is under way. */
  get isBusy(): boolean {
    return this.#calls.size > 0 || this.#live.isBusy;
  }

  get isAttended(): boolean {
    return this.#live.isAttended;
  }

  get suggestions(): Live['suggestions'] {
    return this.#live.suggestions;
  }

  /** Checks the scope and the parameters, finishes interrupted operations, and calls the handler. */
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
      // A token that may do nothing must not be able to push real failures out of the log.
      if (!UNLOGGED.has(code)) await this.#surroundings(caller).debug.failure(name, error);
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
    this.#unwatch ??= watchState(this.#state, this.#live, this.#own.host.now, this.#broadcast);
    return () => this.#listeners.delete(listener);
  }

  /** Counts a UI that can answer suggestions and permission requests, until the result is called. */
  attachUi(environment: UiEnvironment = () => undefined): () => void {
    const serve = ({ method, params, trusted }: InboxCall) =>
      this.invoke(method, params, { scopes: [trusted ? 'operator.admin' : 'operator.write'] });
    this.#closeInbox ??= openInbox(this.layout, serve);
    const detach = this.#live.attach();
    const giveBack = this.#forges.borrow(environment);
    return () => {
      detach();
      giveBack();
      if (this.#live.isAttended) return;
      this.#closeInbox?.();
      this.#closeInbox = undefined;
    };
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

  /** It is not among the calls, so that it never keeps an unneeded gateway alive. */
  followPullRequests({ isAutomatic = false } = {}): void {
    const ask = async (caller: Caller) => {
      await this.#run('pullRequests.status', {}, caller);
      const { untilNextQuestion } = await import('../engine/team/pull-requests/schedule.ts');
      return untilNextQuestion(this.#state, this.#own.host.now());
    };
    this.#forges.start(ask, this.#closing.signal, isAutomatic);
  }

  /** Stops every turn and call, and waits until each has left its work whole. */
  async close(): Promise<void> {
    clearTimeout(this.#cleanup);
    this.#closeInbox?.();
    this.#closing.abort();
    await this.#live.stop();
    await Promise.allSettled([...this.#calls, this.#forges.stopped]);
    await this.#live.close();
    this.#unwatch?.();
  }

  readonly #broadcast = (broadcast: Broadcast): void => {
    for (const listener of this.#listeners) listener(broadcast);
  };

  #surroundings({ env }: Caller): Surroundings {
    if (!env) return this.#own;
    const { host, git } = this.#own;
    const options = { longLived: this.#longLived, like: git };
    const known =
      this.#ofCallers.get(env) ??
      surroundingsOf({ ...host, env, home: env.HOME || host.home }, this.layout, options);
    this.#ofCallers.set(env, known);
    return known;
  }

  async #run(name: string, rawParams: unknown, caller: Caller): Promise<unknown> {
    const method = await findMethod(name);
    if (!method || (method.isLocal && !caller.isLocal))
      throw new CoppiceError('unknown-method', `unknown method: ${name.slice(0, 100)}`);
    expectScope(caller, method.scope);
    const params = validate(method.input, rawParams ?? {}, 'invalid-params', `Invalid ${name} parameters`);
    const loading = loadConfig(this.layout.config);
    const trusted = allows(caller.scopes, 'operator.admin');
    const surroundings = this.#surroundings(caller);
    const context: Context = {
      ...this.#state,
      ...surroundings,
      config: await (method.worksOnDamage ? loading.catch(() => DEFAULT_CONFIG) : loading),
      git: trusted ? surroundings.git : surroundings.git.withoutHooks(),
      live: this.#live,
      finishOrUndo,
      closeTerminals,
      trusted,
      signal: caller.signal,
      gone: caller.gone,
      asking: caller.asking ?? 'ui',
      stdin: caller.stdin,
      trustPrompt: caller.trustPrompt,
      notify: (kind, text) => caller.onNotice?.({ kind, text }),
      broadcast: this.#broadcast,
    };
    if (!trusted && method.needsAdmin?.(params, context))
      expectScope(
        caller,
        'operator.admin',
        "This token reaches only an agent's own workspace, as set in its agent.toml.",
      );
    if (!method.worksOnDamage) await finishUnfinished(context);
    return method.handler(context, params, caller);
  }
}

function expectScope({ scopes }: Caller, needed: Scope, hint?: string): void {
  if (!allows(scopes, needed)) throw new CoppiceError('forbidden', `missing scope: ${needed}`, hint);
}
