import { failed, quote, versionHint } from '../outcomes.ts';
import { driveAcp } from './acp.ts';
import type { Driver } from './driver.ts';
import { askingRules, parseRules } from './opencode-rules.ts';

/** opencode edits and runs commands unasked, unless its rules say otherwise. For `ask`, rules are added. */
export const driveOpencode: Driver = async (turn) => {
  if (turn.level !== 'ask') return driveAcp(turn, { args: [], announcesWrites: true });
  const { stdout, stderr } = await turn.query(['debug', 'config']);
  if (turn.signal.aborted) return { kind: 'stopped' };
  const own = parseRules(stdout);
  if (!own) return failed(`did not show its permission rules (${quote(stderr)})${versionHint(turn.agent)}`);
  // A helper's requests never reach an ACP client, and it would wait for ever.
  return driveAcp(turn, { args: [], announcesWrites: true, env: askingRules(own, { 'task*': 'deny' }) });
};
