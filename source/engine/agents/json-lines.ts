import type { Ending } from '../../system/supervise.ts';
import type { Turn } from './driver.ts';
import { readLines } from './lines.ts';

/** Runs an agent that prints one JSON event a line. A line that `show` does not know is shown as text. */
export async function driveJsonLines<Event>(
  turn: Turn,
  args: string[],
  show: (event: Event) => boolean,
): Promise<Ending> {
  const running = turn.start(args);
  const flush = readLines(running.stdout, (line) => {
    try {
      if (show(JSON.parse(line))) return;
    } catch {
      // Not JSON, or not of the shape that its type promised.
    }
    turn.say('agent', `${line}\n`);
  });
  running.stderr.setEncoding('utf8').on('data', (text: string) => turn.say('agent', text));
  running.stdin.end(turn.prompt);
  const ending = await running.ended;
  flush();
  return ending;
}
