import type { Ending } from '../../system/supervise.ts';
import type { Turn } from './driver.ts';

const MAX_LINE = 8 * 1024 * 1024;

/** Runs an agent that prints one JSON event a line. A line that `show` does not know is shown as text. */
export async function driveJsonLines<Event>(
  turn: Turn,
  args: string[],
  show: (event: Event) => boolean,
): Promise<Ending> {
  const running = turn.start(args);
  const showLine = (line: string) => {
    try {
      if (line.trim() === '' || show(JSON.parse(line))) return;
    } catch {
      // Not JSON, or not of the shape that its type promised.
    }
    turn.say('agent', `${line}\n`);
  };
  let partial = '';
  running.stdout.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) showLine(line);
    if (partial.length <= MAX_LINE) return;
    turn.say('agent', partial);
    partial = '';
  });
  running.stderr.setEncoding('utf8').on('data', (text: string) => turn.say('agent', text));
  running.stdin.end(turn.prompt);
  const ending = await running.ended;
  showLine(partial);
  return ending;
}
