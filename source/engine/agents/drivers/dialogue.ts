import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../model/errors.ts';
import { describeEnding, type Ending, type Supervised } from '../../../system/supervise.ts';
import { failed, quote, versionHint } from '../outcomes.ts';
import type { Launch, Outcome, Turn } from './driver.ts';
import { readMessages } from './messages.ts';
import { Silence } from './silence.ts';

const FIRST_WORD_SECONDS = 120;
const SILENCE_SECONDS = 1800;
/** How long an agent has to act on a cancel, and to save its conversation once its input has closed. */
const GRACE_MS = 2000;
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;
const MAX_FIRST_WORDS = 400;
const MAX_LOG = 4000;

/** The running agent, as a protocol sees it. */
export type Peer = {
  send(message: object): void;
  /** Resolves when it has ended, and all that it printed has been received. */
  gone: Promise<undefined>;
  /** Whether it was ended for its silence or its output. */
  wasGivenUp(): boolean;
  silence: Silence;
  /** For a protocol that must slow the agent down. */
  stdout: Supervised['stdout'];
};

export type Protocol<Message> = {
  /** Returns false, or throws, if the message is not the protocol's. It is then shown as text. */
  receive(message: Message): boolean;
  /** Undefined if the agent ended before it had answered. */
  outcome: Promise<Outcome | undefined>;
  /** Asks the agent to stop. Returns false if it has not got far enough to be asked. */
  cancel(): boolean;
};

/** Runs one process of an agent that speaks JSON lines, and ends it however it behaves. */
export async function runDialogue<Message>(
  turn: Turn,
  launch: Launch,
  speak: (peer: Peer) => Protocol<Message>,
): Promise<Outcome> {
  const { agent, turnOutput, signal } = turn;
  if (signal.aborted) return { kind: 'stopped' };
  const running = turn.start(launch, { stopItself: true });
  const { stdin, stdout, stderr } = running;
  let verdict: Outcome | undefined;
  let hasSpoken = false;
  let firstWords = '';
  let log = '';
  const giveUp = (outcome: Outcome) => {
    verdict ??= outcome;
    running.stop();
  };
  const show = (text: string, isLog = false) => {
    firstWords += text.slice(0, MAX_FIRST_WORDS - firstWords.length);
    if (isLog) log = (log + text).slice(-MAX_LOG);
    else turnOutput.text(text);
  };
  const { silenceSeconds } = agent;
  const silence = new Silence(
    silenceSeconds ?? SILENCE_SECONDS,
    giveUp,
    silenceSeconds ?? FIRST_WORD_SECONDS,
  );
  // The built-in agents log there, stack traces and all, even when all is well.
  stderr.setEncoding('utf8').on('data', (text: string) => show(text, agent.builtIn));
  const flush = readMessages(stdout, {
    onMessage(message) {
      if (!protocol.receive(message as Message)) return false;
      hasSpoken = true;
      silence.heard();
      return true;
    },
    onText(line) {
      turnOutput.endLine();
      show(`${line}\n`);
    },
    onFlood: (reason) => giveUp(failed(reason)),
  });
  const send = (message: object) => {
    if (stdin.writableLength > MAX_UNREAD_BYTES) giveUp(failed('stopped reading its input, and was ended'));
    else stdin.write(`${JSON.stringify(message)}\n`);
  };
  const gone = running.ended.then(() => void flush());
  const protocol = speak({ send, gone, silence, stdout, wasGivenUp: () => verdict !== undefined });
  const cancel = () => (protocol.cancel() ? setTimeout(running.stop, GRACE_MS).unref() : running.stop());

  signal.addEventListener('abort', cancel);
  const outcome = await protocol.outcome.catch((error) => failed(`failed: ${quote(messageOf(error))}`));
  signal.removeEventListener('abort', cancel);
  silence.close();
  const ending = await hangUp(running);
  await gone;
  turnOutput.endLine();
  if (signal.aborted) return { kind: 'stopped' };
  if (!outcome && log.trim() !== '')
    turnOutput.line('system', `The end of its error output:\n${log.trimEnd()}`);
  return outcome ?? verdict ?? (hasSpoken ? endedEarly(ending) : neverBegan(turn, ending, quote(firstWords)));
}

async function hangUp({ stdin, ended, stop }: Supervised): Promise<Ending> {
  stdin.end();
  await Promise.race([ended, sleep(GRACE_MS, undefined, { ref: false })]);
  stop();
  return ended;
}

function endedEarly(ending: Ending): Outcome {
  return ending.kind === 'exit' && ending.code === 0 ? failed('exited before it had answered') : ending;
}

function neverBegan({ agent }: Turn, ending: Ending, words: string): Outcome {
  // A custom agent's exit code may ask for a retry.
  if (ending.kind !== 'exit' || (ending.code !== 0 && !agent.builtIn)) return ending;
  const said = words === '' ? '' : ` (${words})`;
  return failed(`${describeEnding(ending)} before it had begun${said}${versionHint(agent)}`);
}
