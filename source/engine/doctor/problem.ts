import type { Finding } from '../../model/health.ts';

/** `mend` is there when `--fix` can do it, and says what it did. */
export type Problem = Omit<Finding, 'fixed'> & { mend?: () => Promise<string> };

export const RUN_FIX = 'Run "coppice doctor --fix".';
