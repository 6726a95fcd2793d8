import type { Driver, Outcome } from './driver.ts';
import { Silence } from './silence.ts';

/** The prompt goes to stdin, and all that the program prints is the answer. */
export const driveExec: Driver = async (turn) => {
  const running = turn.start({ args: [] });
  let verdict: Outcome | undefined;
  // There is no telling a quiet command from a hung one, so there is no limit unless one is set.
  const silence = new Silence(turn.agent.silenceSeconds ?? 0, (outcome) => {
    verdict = outcome;
    running.stop();
  });
  for (const stream of [running.stdout, running.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      silence.heard();
      turn.turnOutput.text(text);
    });
  }
  running.stdin.end(turn.conversation.prompt());
  const ending = await running.ended;
  silence.close();
  return verdict ?? ending;
};
