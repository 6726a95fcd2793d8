// The entry point of dist/holder.js: one process for one terminal.
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { describeError } from '../model/errors.ts';
import { runTerminal } from './run-terminal.ts';

async function main(): Promise<void> {
  const launch = await text(process.stdin);
  if (launch === '') return;
  try {
    const { ended } = await runTerminal(JSON.parse(launch));
    answer({});
    await ended;
  } catch (error) {
    answer({ error: describeError(error) });
  }
}

let hasAnswered = false;

/** Whoever started us reads until our output is closed, and may have died meanwhile. */
function answer(outcome: object): void {
  if (hasAnswered) return;
  hasAnswered = true;
  try {
    fs.writeSync(1, JSON.stringify(outcome));
  } catch {}
  fs.closeSync(1);
  fs.openSync('/dev/null', 'w');
}

void main().finally(() => process.exit());
