import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import { permissionLevel } from '../model/session.ts';
import { validate } from '../model/validate.ts';
import { seconds, table } from './config-file.ts';
import { readToml } from './toml.ts';

const text = z.string().check(z.refine((value) => !value.includes('\0'), 'must not hold a NUL character'));

const fullPath = text.check(z.regex(/^(~$|~?\/)/, 'must be an absolute path, or begin with ~/'));

const command = z.array(text).check(z.refine(([program]) => Boolean(program), 'must name a program'));

const patterns = z.array(z.string().check(z.refine(isPattern, 'must be a regular expression')));

const agentFile = z.strictObject({
  agent: table({
    command,
    interactive: command,
    screen: table({ waiting: patterns, running: patterns, idle: patterns }),
    protocol: z.enum(['exec', 'acp']),
    workspace: fullPath,
    permissions: permissionLevel,
    retry_codes: z.array(z.int().check(z.gte(1), z.lte(255))),
    timeout_seconds: seconds,
    silence_seconds: seconds,
  }),
  container: table({
    worktree_enabled: z.boolean(),
    worktree_auto_merge: z.boolean(),
    worktree_cleanup_on_exit: z.boolean(),
    worktree_copy_files: z.array(text),
    sandbox: z.enum(['none', 'bubblewrap']),
    sandbox_writable: z.array(fullPath),
    sandbox_network: z.boolean(),
  }),
});

export type AgentFile = z.infer<typeof agentFile>;

export function readAgentFile(path: string): AgentFile | undefined {
  const content = readToml(path);
  if (content && 'capabilities' in content) {
    throw new CoppiceError(
      'invalid-config',
      `${path}: [capabilities] is not supported, because Coppice cannot enforce which tools an agent uses.`,
      "Set that in the agent's own configuration, and delete the table.",
    );
  }
  const file = content && validate(agentFile, content, 'invalid-config', path);
  // Whoever wrote this believes that the agent is cut off.
  if (file?.container?.sandbox_network === false && file.container.sandbox === undefined) {
    throw new CoppiceError(
      'invalid-config',
      `${path}: sandbox_network = false would need sandbox = "bubblewrap".`,
    );
  }
  return file;
}

function isPattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'mu'));
  } catch {
    return false;
  }
}
