import { isBusy, type TrackerRequest, type TrackerSpec } from '../../model/agent-report.ts';
import type { Tracked, Tracker } from '../tracker.ts';
import { EnterGate } from './enter-gate.ts';
import { Errands } from './errands.ts';
import { Observer, QUIET_MS } from './observer.ts';
import { writeReport } from './report-writer.ts';
import { Turns } from './turns.ts';
import { isReport, TypedLine } from './typed-line.ts';
import { Typist } from './typist.ts';

const LOOK_MS = 40;
const TICK_MS = 100;
const SAVE_MS = 5;
const RETRY_MS = 1000;
/** No time limit of the observer's is longer. */
const SETTLED_MS = 11_000;
/** What follows an Esc sooner could be read as one key with it. */
const ESCAPE_MS = 300;
/** How long an agent may still look idle after a person's Enter. */
const REACTION_MS = 400;
const STATUS_QUERY = '\x1b]7501;?\x1b\\';

/** Keeps the true state of the agent in a terminal, and types the prompts that are sent to it. */
export function trackAgent(spec: TrackerSpec, terminal: Tracked): Tracker {
  const lines = () => terminal.lines();
  const observer = new Observer(spec.rules, lines, Date.now());
  const turns = new Turns(spec);
  const typist = new Typist(terminal);
  const errands = new Errands(spec, terminal.descriptors);
  const [gate, typedLine] = [new EnterGate(terminal), new TypedLine()];
  const { report } = turns;
  const looking = new Alarm(look);
  const saving = new Alarm(save);
  const last = { saved: 0, errand: 0, signal: Date.now() };
  /** A person who is typing has the keyboard. */
  let takenUntil = 0;
  let reactsUntil = 0;

  /** Returns whether a prompt could be typed now. */
  function look(): boolean {
    if (report.hasEnded) return false;
    const now = Date.now();
    const seen = observer.observe(now);
    if (['working', 'blocked'].includes(seen.state)) reactsUntil = 0;
    if (gate.isEnterHeld || now < reactsUntil) {
      looking.within(TICK_MS);
      return false;
    }
    turns.observe(seen, observer.hasPrinted, now);
    const isFree = ['idle', 'done', 'error'].includes(seen.state) && now >= takenUntil;
    // The echo of our own paste is not work.
    const typed = isFree || (typist.isPasted && seen.state !== 'blocked') ? typist.proceed(now) : undefined;
    if (typed !== undefined) {
      observer.prompted(now);
      turns.typed(typed);
    }
    if (turns.isExpecting || (seen.source !== 'status' && now - last.signal < SETTLED_MS))
      looking.within(TICK_MS);
    if (report.number !== last.saved) saving.within(SAVE_MS);
    return isFree;
  }

  function save(): void {
    if (!writeReport(spec.reportFile, report, lines))
      return void (report.hasEnded || saving.within(RETRY_MS));
    last.saved = report.number;
    // Whoever sends a prompt, or closes an idle agent, sees to the rest.
    const due =
      report.events.findLast((event) =>
        event.kind === 'begin' ? event.prompt === undefined : event.kind !== 'submit',
      )?.number ?? 0;
    if (due > last.errand || (report.hasEnded && report.state !== 'stopped'))
      void errands.catchUp({ isUrgent: report.hasEnded });
    last.errand = due;
  }

  /** Passes on a person's Enter once the turn that it may begin has a checkpoint. */
  function submit(enter: Buffer, line: string | undefined): void {
    // An agent's own command, or a file's name that Enter would complete, takes no more text.
    turns.submit(line !== undefined && !/^\s*([/!#]|$)|@\S*$|\\$/.test(line), Date.now());
    save();
    void gate.hold(enter, errands.catchUp({ isUrgent: true }), () => {
      // What the agent does not show may be a password.
      const isShown = line && squeezed(lines().join('')).includes(squeezed(line).slice(-20));
      turns.submitted(isShown ? line : undefined, Date.now());
      observer.submitted();
      observer.status.forgetOutcome();
      reactsUntil = Date.now() + REACTION_MS;
      takenUntil = Date.now() + QUIET_MS;
      looking.within(TICK_MS);
    });
  }

  if (spec.first?.prompt !== undefined) typist.take(spec.first.prompt, Date.now());
  save();
  looking.within(TICK_MS);
  return {
    status(payload) {
      if (payload === '?') return terminal.write(STATUS_QUERY);
      observer.status.take(payload);
      look();
    },
    title(text) {
      observer.title = text;
      look();
    },
    output() {
      last.signal = Date.now();
      observer.printed(last.signal);
      typist.printed(last.signal);
      looking.within(LOOK_MS);
    },
    input(keys) {
      const data = keys.toString();
      if (!isReport(data)) takenUntil = Date.now() + (data === '\x1b' ? ESCAPE_MS : QUIET_MS);
      const enter = typedLine.take(data);
      if (report.state === 'waiting') typedLine.clear();
      if (gate.queue(keys)) return true;
      const isHeld = enter && spec.hasCheckpoints && !report.runId && report.state !== 'waiting';
      if (/[\r\n]/.test(data) && !isHeld) observer.submitted();
      else observer.expectEcho(Date.now());
      if (!isHeld) return false;
      const typed = Buffer.byteLength(data.slice(0, enter.at));
      terminal.write(keys.subarray(0, typed));
      submit(keys.subarray(typed), enter.line);
      return true;
    },
    resized: () => observer.expectEcho(Date.now()),
    viewersChanged() {
      turns.watch(terminal.viewers() > 0);
      if (!report.isWatched) takenUntil = 0;
      look();
    },
    exit(ending) {
      turns.exit(ending, Date.now());
      looking.cancel();
      saving.cancel();
      save();
      errands.close();
    },
    request(message) {
      const { type, runId, prompt } = message as TrackerRequest;
      if (type === 'append') return gate.append(prompt);
      const isAccepted = type === 'reserve' ? look() && !isBusy(report.state) : turns.isOwed(runId);
      if (!isAccepted) return false;
      if (type === 'reserve') turns.reserve(runId, prompt, Date.now());
      typist.take(prompt, Date.now(), { isHeld: type === 'reserve' });
      look();
      save();
      return true;
    },
  };
}

/** An agent wraps a long line inside a frame of its own. */
const squeezed = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

/** Runs its action once, at the earliest of the times asked for. */
class Alarm {
  readonly #action: () => unknown;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;

  constructor(action: () => unknown) {
    this.#action = action;
  }

  within(milliseconds: number): void {
    if (performance.now() + milliseconds >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + milliseconds;
    this.#timer = setTimeout(() => {
      this.cancel();
      this.#action();
    }, milliseconds).unref();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#dueAt = Number.POSITIVE_INFINITY;
  }
}
