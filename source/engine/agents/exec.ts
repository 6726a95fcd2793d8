import type { Driver } from './driver.ts';

/** The prompt goes to stdin, and all that the program prints is the answer. */
export const driveExec: Driver = (turn) => {
  const running = turn.start([]);
  for (const stream of [running.stdout, running.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => turn.say('agent', text));
  }
  running.stdin.end(turn.prompt);
  return running.ended;
};
