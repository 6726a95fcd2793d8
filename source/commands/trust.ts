import { createInterface } from 'node:readline';
import { type AskTrust, versionsOf } from '../api/trust-prompt.ts';
import { CoppiceError } from '../model/errors.ts';
import { printable, printableLine } from '../model/text.ts';
import { headingOf, type Runnable } from '../model/trust.ts';
import { absolute } from './arguments.ts';
import { dropTypeAhead } from './ask.ts';
import type { Handler } from './command.ts';
import { print, printBytes } from './output.ts';

export const trust: Handler = async ({ args, call }) => {
  const question = await call('scripts.list', { repoRoot: absolute(args[0]) });
  const json = await call('scripts.trust', versionsOf(question));
  const root = printableLine(json.repoRoot);
  const text = question.items.length
    ? `${describe(question.items)}\nTrusted these as they are, in ${root}.`
    : `${root} has no script or command to trust.`;
  return { json, text: () => text };
};

export const askAtTerminal: AskTrust = ({ repoRoot, items }, signal = new AbortController().signal) =>
  askYesOrNo(
    `${printableLine(repoRoot)} wants to run these on your machine:\n${describe(items)}`,
    'Trust them? Type yes, or no to go on without them: ',
    signal,
  );

export async function askYesOrNo(facts: string, question: string, signal: AbortSignal): Promise<boolean> {
  const prompt = () => printBytes(Buffer.from(question));
  try {
    await dropTypeAhead(signal);
    print(facts);
    prompt();
    for await (const line of createInterface({ input: process.stdin, signal })) {
      if (/^(y|yes|n|no)$/i.test(line.trim())) return /^y/i.test(line.trim());
      prompt();
    }
  } finally {
    process.stdin.pause();
  }
  throw new CoppiceError('interrupted', 'There was no answer, so nothing was run.');
}

function describe(items: Runnable[]): string {
  const quoted = ({ text }: Runnable) => printable(text.trimEnd()).replace(/^/gm, '  │ ');
  return items.map((item) => `${printableLine(headingOf(item))}\n${quoted(item)}`).join('\n');
}
