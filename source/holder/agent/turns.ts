import { randomUUID } from 'node:crypto';
import { type AgentEvent, type AgentReport, isBusy, type TrackerSpec } from '../../model/agent-report.ts';
import type { SessionState } from '../../model/session.ts';
import { type Observation, QUIET_MS } from './observer.ts';

const MAX_EVENTS = 64;
/** How long an agent may stay idle on a prompt before we stop expecting work. */
const TAKE_MS = 15_000;

type News = Extract<AgentEvent, { kind: 'tell' }>['event'];
type Happening<Event = AgentEvent> = Event extends AgentEvent
  ? Omit<Event, 'number' | 'at' | 'runId'>
  : never;

/** Makes turns, a session's state and news for a person out of what is observed. It has no clock and no files. */
export class Turns {
  readonly report: AgentReport;
  /** The turn's prompt: `owed` until it has been typed, then `given` until the agent takes it. */
  #prompt: { stage: 'owed' | 'given'; isCommand?: boolean; idleSince?: number } | undefined;
  readonly #agentId: string;
  #submitted: { line?: string; at: number } | undefined;

  constructor({ launch, agentId, first }: Pick<TrackerSpec, 'launch' | 'agentId' | 'first'>) {
    this.#agentId = agentId;
    this.#prompt = first && { stage: first.prompt === undefined ? 'given' : 'owed' };
    this.report = {
      ...{ launch, number: 1, state: first ? 'running' : 'idle', runId: first?.runId, turns: first ? 1 : 0 },
      ...{ isWatched: false, hasEnded: false, events: [] },
    };
  }

  /** Whether the state can change with time alone. */
  get isExpecting(): boolean {
    return this.#prompt !== undefined;
  }

  isOwed(runId: string): boolean {
    return this.#prompt?.stage === 'owed' && this.report.runId === runId;
  }

  reserve(runId: string, prompt: string, now: number): void {
    this.#prompt = { stage: 'owed' };
    this.#begin(runId, now, prompt);
  }

  /** A person has pressed Enter at the idle agent, which may begin a turn. */
  submit(isPrompt: boolean, now: number): void {
    this.#set('running');
    this.#add({ kind: 'submit', isPrompt }, now);
  }

  /** That Enter has reached the agent. */
  submitted(line: string | undefined, now: number): void {
    this.#submitted = { line, at: now };
  }

  typed(prompt: string): void {
    // An agent's own command, such as /clear, may start no work at all.
    this.#prompt = { stage: 'given', isCommand: prompt.startsWith('/') };
  }

  observe({ state, source, message, failure }: Observation, hasPrinted: boolean, now: number): void {
    const prompt = this.#prompt;
    if (prompt && state !== 'idle') prompt.idleSince = undefined;
    if (state === 'unknown') return;
    const isTaken =
      source === 'output' ? state === 'idle' && hasPrinted : state !== 'idle' && state !== 'blocked';
    if (prompt?.stage === 'given' && isTaken) this.#prompt = undefined;
    if (state === 'blocked') this.#wait(message, now);
    else if (state === 'working' && !this.report.runId) this.#begin(randomUUID(), now);
    else if (state === 'working' || this.#mayYetTakePrompt(now)) this.#set('running');
    else if (state === 'error') this.#fail(message, now);
    else if (failure !== undefined && this.report.runId && !this.#prompt?.isCommand) this.#fail(failure, now);
    else {
      // A screen may have shown a very short turn for too short a time to be seen.
      const isIgnored = this.#prompt && !this.#prompt.isCommand && source === 'status';
      this.#end('idle', isIgnored ? `${this.#agentId} did not begin to work on the prompt.` : undefined, now);
    }
  }

  watch(isWatched: boolean): void {
    if (isWatched === this.report.isWatched) return;
    Object.assign(this.report, { isWatched, unseenAt: undefined });
    this.report.number++;
  }

  exit(
    { code, signal, wasClosed }: { code?: number; signal?: number | string; wasClosed: boolean },
    now: number,
  ): void {
    const how = signal ? `was ended by signal ${signal}` : `exited with code ${code}`;
    if (wasClosed) this.#end('stopped', undefined, now);
    else if (signal || code) this.#end('failed', `${this.#agentId} ${how}`, now);
    else
      this.#end(
        'idle',
        this.#prompt?.stage === 'owed' ? `${this.#agentId} ended before its prompt was typed.` : undefined,
        now,
      );
    this.report.hasEnded = true;
    this.report.number++;
  }

  #mayYetTakePrompt(now: number): boolean {
    const prompt = this.#prompt;
    if (prompt?.stage !== 'given') return prompt !== undefined;
    prompt.idleSince ??= now;
    return now - prompt.idleSince < (prompt.isCommand ? QUIET_MS : TAKE_MS);
  }

  #begin(runId: string, now: number, prompt?: string): void {
    Object.assign(this.report, { runId, turns: this.report.turns + 1, unseenAt: undefined });
    this.#set('running');
    const { line, at = 0 } = this.#submitted ?? {};
    const submitted = prompt === undefined && now - at < TAKE_MS ? { line } : undefined;
    this.#submitted = undefined;
    this.#add({ kind: 'begin', prompt, submitted }, now);
  }

  #wait(message: string | undefined, now: number): void {
    const isNew = this.report.state !== 'waiting';
    this.#set('waiting', message);
    if (isNew) this.#tell('waiting', now);
  }

  #fail(message: string | undefined, now: number): void {
    this.#end('failed', `${this.#agentId} reported an error${message ? `: ${message}` : '.'}`, now);
  }

  #end(state: SessionState, reason: string | undefined, now: number): void {
    const { runId, state: before } = this.report;
    // An outcome stays until the next turn.
    if (!runId && state === 'idle' && !isBusy(before)) return;
    this.#prompt = undefined;
    this.#set(state, reason);
    const isNewFailure = state === 'failed' && before !== 'failed';
    if (runId || isNewFailure) this.#add({ kind: 'end', state, reason }, now);
    if (isNewFailure) this.#tell('failed', now);
    else if (state === 'idle' && runId) this.#tell('finished', now);
    this.report.runId = undefined;
  }

  #tell(event: News, now: number): void {
    if (this.report.isWatched) return;
    this.#add({ kind: 'tell', event, text: this.report.reason }, now);
    if (event !== 'waiting') this.report.unseenAt = this.report.number;
  }

  #set(state: SessionState, reason?: string): void {
    if (state === this.report.state && reason === this.report.reason) return;
    Object.assign(this.report, { state, reason });
    this.report.number++;
  }

  #add(event: Happening, at: number): void {
    const { report } = this;
    report.events.push({ ...event, number: ++report.number, at, runId: report.runId });
    if (report.events.length > MAX_EVENTS) report.events.shift();
  }
}
