import type { ScreenRule } from '../../../model/agent-report.ts';
import type { PermissionLevel } from '../../../model/session.ts';
import type { Environment } from '../../../system/process.ts';
import type { Agent } from '../agent.ts';
import { conversationFlags, PROMPT } from '../interactive.ts';
import { PROGRAMS, type Setting } from './programs.ts';
import { SCREEN_RULES, YES_OR_NO } from './screen-rules.ts';

/** Linux takes no longer argument. */
const MAX_ARGUMENT_BYTES = 120_000;

type Wishes = Omit<Setting, 'level'> & {
  prompt?: string;
  conversation?: string;
  permissions?: PermissionLevel;
};
type TerminalCommand = {
  words: string[];
  env?: Environment;
  mustType: boolean;
  conversation?: string;
  isResumed?: boolean;
};

/** The agent's interactive command for one launch. `conversation` is the id that it gives to a new one. */
export async function terminalCommand(agent: Agent, wishes: Wishes): Promise<TerminalCommand> {
  const { prompt = '', permissions } = wishes;
  const own = agent.interactive ?? [agent.id];
  const fits = prompt !== '' && !prompt.includes('\0') && Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;
  const filled = own.flatMap((word) => (word !== PROMPT ? [word] : fits ? [prompt] : []));
  const isFilled = fits && own.includes(PROMPT);
  const program = agent.builtIn ? PROGRAMS[agent.id] : undefined;
  if (!program) return { words: filled, mustType: !isFilled };

  const level = permissions ?? 'edits';
  const { args, env, mustType } = await program.prepare({ ...wishes, level });
  const hasChosen = permissions === undefined && own.some((word) => program.ownPermissions.test(word));
  const { flags, ...conversation } = conversationFlags(agent, wishes.conversation, wishes);
  // A single word could be taken for one of the program's subcommands, even after "--".
  const isAppended = fits && !agent.interactive && !mustType && /\s/.test(prompt.trim());
  const words = [
    ...filled,
    ...flags,
    ...args,
    ...(hasChosen ? [] : program.permissions[level]),
    ...(isAppended ? program.prompt(prompt) : []),
  ];
  return { words, env, mustType: !isFilled && !isAppended, ...conversation };
}

/** The user's own come first. */
export function screenRulesOf({ id, builtIn, screen = {} }: Agent): ScreenRule[] {
  const own = (['waiting', 'running', 'idle'] as const).flatMap((state) =>
    (screen[state] ?? []).map((pattern) => ({ state, pattern })),
  );
  return [...own, ...((builtIn && SCREEN_RULES[id]) || [YES_OR_NO])];
}
