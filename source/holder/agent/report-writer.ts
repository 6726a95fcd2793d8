import fs from 'node:fs';
import type { AgentReport } from '../../model/agent-report.ts';

/** Only so many of the latest events keep their prompt or screen, so that a report stays quick to read. */
const WITH_TEXT = 8;

/** Writes a report where every process can read it. Returns false if it could not: the disk is full, or the folder gone. */
export function writeReport(path: string, report: AgentReport, lines: () => string[]): boolean {
  for (const [age, event] of report.events.toReversed().entries()) {
    if (event.kind === 'end')
      event.screen = age < WITH_TEXT ? (event.screen ?? lines().join('\n').trim()) : undefined;
    if (event.kind === 'begin' && age >= WITH_TEXT) event.prompt = event.prompt?.slice(0, 200);
  }
  try {
    fs.writeFileSync(`${path}.draft`, JSON.stringify({ version: 2, ...report }), { mode: 0o600 });
    fs.renameSync(`${path}.draft`, path);
    return true;
  } catch {
    return false;
  }
}
