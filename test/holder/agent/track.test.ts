import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SCREEN_RULES, YES_OR_NO } from '../../../source/engine/agents/terminal/screen-rules.ts';
import { trackAgent } from '../../../source/holder/agent/track.ts';

vi.mock('../../../source/system/start-without.ts', () => ({ startWithout: async () => {} }));

function setUp() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  const folder = fs.mkdtempSync(join(tmpdir(), 'coppice-'));
  onTestFinished(() => {
    vi.useRealTimers();
    fs.rmSync(folder, { recursive: true });
  });
  return join(folder, 'report');
}

/** A tracker with no program, on a clock that the test moves. */
function track(more = {}, reportFile = setUp()) {
  const terminal = { typed: '', screen: '', viewers: 0, isBracketed: false };
  const spec = {
    launch: 'l',
    agentId: 'main',
    reportFile,
    rules: [YES_OR_NO],
    coppice: { words: [], key: '', env: {} },
    ...more,
  };
  const tracker = trackAgent(spec, {
    write: (text) => {
      terminal.typed += text;
    },
    lines: () => terminal.screen.split('\n'),
    isBracketedPaste: () => terminal.isBracketed,
    viewers: () => terminal.viewers,
    descriptors: [],
  });
  const after = (milliseconds = 50) => {
    vi.advanceTimersByTime(milliseconds);
    return JSON.parse(fs.readFileSync(reportFile, 'utf8'));
  };
  return Object.assign(terminal, {
    tracker,
    after,
    say: (...states) => states.map((state) => tracker.status(`state=${state}`)) && after(),
    show(screen) {
      terminal.screen = screen;
      tracker.output();
    },
    send: (prompt) => ['reserve', 'type'].every((type) => tracker.request({ type, runId: prompt, prompt })),
    told: () => after().events.flatMap((each) => each.event ?? []),
  });
}

test('an idle before the first prompt is taken ends no turn, even after a dialog', () => {
  const agent = track({ first: { runId: 'first' } });
  expect(agent.say('blocked', 'clear', 'idle').state).toBe('running');
  expect(agent.after(10_000).state).toBe('running');
  expect(agent.say('working', 'idle')).toMatchObject({
    state: 'idle',
    turns: 1,
    unseenAt: expect.any(Number),
  });
  expect(agent.told()).toEqual(['waiting', 'finished']);
});

test('a prompt that starts no work ends its turn in time, and a command sooner', () => {
  const agent = track();
  agent.say('done');
  agent.send('hello');
  expect(agent.after(14_000).state).toBe('running');
  expect(agent.after(2000)).toMatchObject({
    state: 'idle',
    reason: 'main did not begin to work on the prompt.',
  });
  agent.send('/clear');
  expect(agent.after(2500)).not.toHaveProperty('reason');
  expect(agent.after().state).toBe('idle');
});

test('the status query is echoed, pairs come in any order, and any part holds the whole up', () => {
  const agent = track();
  agent.tracker.status('?');
  expect(agent.typed).toBe('\x1b]7501;?\x1b\\');
  agent.tracker.status(`msg=${btoa('Run it?')}:id=a/b:state=blocked`);
  expect(agent.say('idle', 'nonsense')).toMatchObject({ state: 'waiting', reason: 'Run it?' });
  expect(agent.say('clear:id=a').state).toBe('idle');
  expect(agent.say(`error:msg=${btoa('No quota')}`)).toMatchObject({
    state: 'failed',
    reason: 'main reported an error: No quota',
  });
  expect(agent.send('again')).toBe(true);
});

test('a prompt is one paste with no keys in it, and its Enter waits out a dialog that opens meanwhile', () => {
  const agent = track();
  agent.isBracketed = true;
  agent.say('idle');
  agent.send('a\r\nb\x1b[201~\x03\n');
  agent.show('a b');
  agent.say('blocked');
  agent.after(60_000);
  expect(agent.typed).toBe('\x1b[200~a\nb[201~\x1b[201~');
  agent.say('idle');
  expect(agent.typed.at(-1)).toBe('\r');
});

test('a person who is attached is told nothing, sees what was unseen, and keeps the keyboard while typing', () => {
  const agent = track();
  agent.say('working', 'done');
  agent.viewers = 1;
  agent.tracker.viewersChanged();
  expect(agent.say('working', 'blocked', 'working', 'done')).not.toHaveProperty('unseenAt');
  expect(agent.told()).toEqual(['finished']);
  agent.tracker.input('h');
  expect(agent.send('now')).toBe(false);
  agent.after(2000);
  expect(agent.send('now')).toBe(true);
});

test('any other program runs while it prints, though not for its banner or an echo, and waits on a question', () => {
  const agent = track({ first: { runId: 'first', prompt: 'go' } });
  agent.show('$ ');
  agent.after(2200);
  expect(agent.typed).toBe('go\r');
  for (let second = 0; second < 5; second++) {
    agent.show(`${second}`);
    expect(agent.after(1500).state).toBe('running');
  }
  expect(agent.after(700).state).toBe('idle');
  agent.tracker.input('l');
  agent.show('$ l');
  expect(agent.after(3000)).toMatchObject({ state: 'idle', turns: 1 });
  agent.show('Delete it? [y/N] ');
  expect(agent.after(3000).state).toBe('waiting');
  expect(agent.send('y')).toBe(false);
});

test.each([
  [{ code: 0 }, 'idle', ['finished']],
  [{ code: 2 }, 'failed', ['failed']],
  [{ signal: 'SIGKILL' }, 'failed', ['failed']],
  [{ code: 143, wasClosed: true }, 'stopped', []],
])('an ending %j in mid-turn is %s', (ending, state, told) => {
  const agent = track();
  agent.say('working');
  agent.tracker.exit({ wasClosed: false, ...ending });
  expect([agent.after().state, agent.after().hasEnded, agent.told()]).toEqual([state, true, told]);
});

test.each([
  ['claude', 'idle', '❯ 1. an earlier prompt\n────\n❯  \n────\n  ⏵⏵ accept edits on (shift+tab to cycle)'],
  ['claude', 'running', '────\n❯  \n────\n  ⏵⏵ accept edits on · esc to interrupt'],
  ['claude', 'waiting', '  Select model\n  ❯ 1. Default\n  ↑/↓ to navigate · enter to save · esc to cancel'],
  ['codex', 'idle', '────\n› Ask Codex to do anything\n────\n  ← for agents · ? for shortcuts'],
  ['codex', 'waiting', '  Select Model and Effort\n› 1. GPT (current)\n  enter select · esc back'],
  ['gemini', 'idle', '╭──╮\n│ ✓  Shell ls │\n╰──╯\n────\n >   Type your message or @path/to/file'],
  ['gemini', 'waiting', ' ╭──╮\n │ Do you trust the files in this folder? │\n │ ● 1. Trust folder │\n ╰──╯'],
  ['gemini', 'running', ' ⠏ Thinking... (esc to cancel, 1s)\n────\n >   Type your message or @path/to/file'],
  [
    'opencode',
    'waiting',
    '  ┃   Select model                    esc   \n  ┃  Build\n  ╹▀▀▀▀\n  ctrl+p commands',
  ],
  ['opencode', 'running', '  ╹▀▀▀▀\n   ⬝⬝■■          esc interrupt      ctrl+p commands'],
  ['opencode', 'waiting', 'Something that no rule knows'],
])("%s's screen alone shows that it is %s", (agentId, state, screen) => {
  const agent = track({ rules: SCREEN_RULES[agentId] });
  agent.show(screen);
  expect(agent.after(11_000).state).toBe(state);
  expect(agent.send('hello')).toBe(state === 'idle');
});

test('whatever happens, nothing is typed into a dialog, and each turn ends before the next begins', () => {
  const reportFile = setUp();
  const steps = fc.array(
    fc.constantFrom('idle', 'working', 'blocked', 'done', 'error', 'send', 'print', 150, 4000),
    { maxLength: 20 },
  );
  const property = fc.property(steps, fc.boolean(), (all, isBracketed) => {
    vi.clearAllTimers();
    const agent = Object.assign(track({}, reportFile), { isBracketed });
    let status = 'idle';
    agent.say(status);
    for (const step of all) {
      const before = agent.typed;
      if (typeof step === 'number') agent.after(step);
      else if (step === 'send') agent.send('hello');
      else if (step === 'print') agent.show('text');
      else {
        status = step;
        agent.say(step);
      }
      if (status === 'blocked') expect([agent.typed, agent.after().state]).toEqual([before, 'waiting']);
    }
    const bounds = agent.after().events.filter(({ kind, runId }) => kind !== 'tell' && runId);
    expect(bounds.map(({ kind }) => kind).join('')).toMatch(/^(beginend)*(begin)?$/);
  });
  fc.assert(property, { seed: 14, numRuns: 150 });
});

test('an agent that says nothing new after an error has failed again, but not over a command', () => {
  const agent = track();
  agent.say('working', `error:msg=${btoa('No credit')}`);
  agent.send('again');
  expect(agent.after(5000).state).toBe('running');
  expect(agent.after(15_000)).toMatchObject({ state: 'failed', reason: 'main reported an error: No credit' });
  agent.send('/login');
  expect(agent.after(5000).state).toBe('idle');
});

const GEMINI_ERROR = ' > go\n✕ [API Error: No credit]\nℹ This request failed.';
const block = (...lines) => ['', ...lines, ''].map((line) => `  ┃  ${line}`.trimEnd()).join('\n');
const FOOTER = '     ▣  Build · model';
const OPENCODE_ERROR = `${block('go')}\n${block('No credit')}\n\n${FOOTER}`;
const withSidebar = (screen) => screen.replace(/^.*$/gm, (line) => `${line.padEnd(120)}Context`);
const SCREENS = {
  gemini: { running: '(esc to cancel, 1s)', idle: ' >   Type your message' },
  opencode: { running: 'esc interrupt', idle: '  ╹▀▀▀' },
};

test.each([
  ['gemini', 'an error', 'failed', GEMINI_ERROR],
  ['gemini', 'an answer after an error', 'idle', `${GEMINI_ERROR}\n✦ Done.`],
  ['gemini', 'an Esc after an error', 'idle', `${GEMINI_ERROR}\n > again\nℹ Request cancelled.`],
  ['opencode', 'an error', 'failed', OPENCODE_ERROR],
  ['opencode', 'an error beside the sidebar', 'failed', withSidebar(OPENCODE_ERROR)],
  ['opencode', 'a denial after an error', 'idle', `${OPENCODE_ERROR}\n${block('go')}\n     $ ls\n${FOOTER}`],
  ['opencode', "a tool's output", 'idle', `${block('$ ls', '', 'file')}\n${FOOTER}`],
  ['opencode', 'an Esc', 'idle', `${block('go')}\n${FOOTER} · interrupted`],
])('a turn of %s that ends on %s leaves it %s', (id, _, state, screen) => {
  const agent = track({ rules: SCREEN_RULES[id] });
  const { running, idle } = SCREENS[id];
  // As when a conversation is resumed: no turn has ended here.
  agent.show(`${screen}\n${idle}`);
  expect(agent.after(1000).state).toBe('idle');
  agent.show(running);
  expect(agent.after().state).toBe('running');
  agent.show(`${screen}\n${idle}`);
  const { state: found, reason } = agent.after(1000);
  expect([found, reason]).toEqual([
    state,
    state === 'failed' ? 'main reported an error: No credit' : undefined,
  ]);
});
