import { join } from 'node:path';
import { exists } from '../../../system/files.ts';
import { driveAcp } from './acp.ts';
import type { Driver } from './driver.ts';
import { projectSettings, TRUST_VARIABLE, trustEnvironment } from './gemini-trust.ts';

/** In its default mode Gemini asks about each edit, trusted or not, and so our own levels decide. */
export const driveGemini: Driver = (turn) => {
  const { cwd, root, sourceRoot, tools, turnOutput } = turn;
  const env = trustEnvironment(turn);
  const matters = tools || projectSettings(root, cwd).length > 0 || exists(join(root, 'GEMINI.md'));
  if (env[TRUST_VARIABLE] === undefined && matters)
    turnOutput.line(
      'system',
      `Gemini has not been told to trust ${sourceRoot}, so it may ignore the project's settings and be unable to suggest tasks. Run "gemini" there once to decide.`,
    );
  return driveAcp(turn, { args: ['--approval-mode', 'default'], env });
};
