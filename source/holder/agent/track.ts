import { isBusy, type TrackerRequest, type TrackerSpec } from '../../model/agent-report.ts';
import type { Tracked, Tracker } from '../tracker.ts';
import { Errands } from './errands.ts';
import { Observer, QUIET_MS } from './observer.ts';
import { writeReport } from './report-writer.ts';
import { Turns } from './turns.ts';
import { Typist } from './typist.ts';

const LOOK_MS = 40;
const TICK_MS = 100;
const SAVE_MS = 5;
const RETRY_MS = 1000;
/** No time limit of the observer's is longer. */
const SETTLED_MS = 11_000;
/** What follows an Esc sooner could be read as one key with it. */
const ESCAPE_MS = 300;
const STATUS_QUERY = '\x1b]7501;?\x1b\\';

/** Keeps the true state of the agent in a terminal, and types the prompts that are sent to it. */
export function trackAgent(spec: TrackerSpec, terminal: Tracked): Tracker {
  const lines = () => terminal.lines();
  const observer = new Observer(spec.rules, lines, Date.now());
  const turns = new Turns(spec);
  const typist = new Typist(terminal);
  const errands = new Errands(spec, terminal.descriptors);
  const { report } = turns;
  const looking = new Alarm(look);
  const saving = new Alarm(save);
  const last = { saved: 0, errand: 0, signal: Date.now() };
  /** A person who is typing has the keyboard. */
  let takenUntil = 0;

  /** Returns whether a prompt could be typed now. */
  function look(): boolean {
    if (report.hasEnded) return false;
    const now = Date.now();
    const seen = observer.observe(now);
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
      report.events.findLast((event) => event.kind !== 'begin' || event.prompt === undefined)?.number ?? 0;
    if (due > last.errand || (report.hasEnded && report.state !== 'stopped'))
      errands.catchUp({ isLast: report.hasEnded });
    last.errand = due;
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
    input(data) {
      // A terminal also sends answers, and reports of the mouse and the focus.
      if (!/^.(\[[<?>IO]|[\]P])/.test(data))
        takenUntil = Date.now() + (data === '\x1b' ? ESCAPE_MS : QUIET_MS);
      if (/[\r\n]/.test(data)) observer.submitted();
      else observer.expectEcho(Date.now());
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
