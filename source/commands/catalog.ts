import { AGENTS } from './catalog/agents.ts';
import { BRANCHES } from './catalog/branches.ts';
import { CHECKPOINTS } from './catalog/checkpoints.ts';
import { GATEWAY } from './catalog/gateway.ts';
import { MERGING } from './catalog/merging.ts';
import { PULL_REQUESTS } from './catalog/pull-requests.ts';
import { READY } from './catalog/ready.ts';
import { REVIEW } from './catalog/review.ts';
import { SCREEN } from './catalog/screen.ts';
import { TERMINALS } from './catalog/terminals.ts';
import { TOOLS } from './catalog/tools.ts';
import { UPKEEP } from './catalog/upkeep.ts';
import { WORKBOARD } from './catalog/workboard.ts';
import { WORKTREES } from './catalog/worktrees.ts';
import type { Command } from './command.ts';

export const SECTIONS: Record<string, Command[]> = {
  Screen: SCREEN,
  Worktrees: WORKTREES,
  'Ready to run': READY,
  Branches: BRANCHES,
  Turns: CHECKPOINTS,
  Review: REVIEW,
  Merging: MERGING,
  'Pull requests': PULL_REQUESTS,
  Agents: AGENTS,
  Terminals: TERMINALS,
  Workboard: WORKBOARD,
  Gateway: GATEWAY,
  'Shell and tools': TOOLS,
  Upkeep: UPKEEP,
};

export const COMMANDS = Object.values(SECTIONS).flat();

/** These also answer to `coppice worktrees <name>`, as in OpenClaw. */
export const WITH_WORKTREES_PREFIX = ['list', 'create', 'remove', 'restore', 'gc'];
