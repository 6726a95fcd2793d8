import { join } from 'node:path';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { didYouMean } from '../../model/nearest.ts';
import { sanitiseAgentId } from '../../model/run-names.ts';
import type { AgentSummary, PermissionLevel } from '../../model/session.ts';
import { type AgentFile, readAgentFile } from '../../store/agent-file.ts';
import { exists, expandHome, listFolder } from '../../system/files.ts';
import { findProgram } from '../../system/process.ts';
import type { Context } from '../core/context.ts';
import { BUILT_IN } from './built-ins.ts';
import { expectSandbox } from './sandbox/settings.ts';

export type Agent = {
  id: string;
  command: readonly string[];
  protocol: 'exec' | 'acp' | 'claude' | 'codex' | 'gemini' | 'opencode';
  builtIn: boolean;
  /** What a person runs to talk to it, if its file says. */
  interactive?: readonly string[];
  /** Patterns that tell its state from its screen. */
  screen?: NonNullable<AgentFile['agent']>['screen'];
  workspace?: string;
  permissions?: PermissionLevel;
  retryCodes: readonly number[];
  timeoutMs: number;
  silenceSeconds?: number;
  useWorktree: boolean;
  autoMerge: boolean;
  cleanup: boolean;
  copyFiles: readonly string[];
  sandbox?: { writable: readonly string[]; network: boolean };
};

/** With `command`, that runs instead; `id` is then a mere label, though a file of that name still applies. */
export function loadAgent(context: Context, wanted: { id?: string; command?: readonly string[] }): Agent {
  const { command } = wanted;
  if (command && wanted.id === undefined)
    return assemble(context, 'command', {}, { command, protocol: 'exec' });
  const id = wanted.id ?? defaultAgentId(context);
  const folder = [id, sanitiseAgentId(id)].find((name) => agentsWithFiles(context).includes(name));
  const file = (folder && readAgentFile(agentFilePath(context, folder))) || {};
  if (command) return assemble(context, folder ?? id, file, { command, protocol: 'exec' });
  if (file.agent?.command) {
    return assemble(context, folder ?? id, file, {
      command: file.agent.command,
      protocol: file.agent.protocol ?? 'exec',
    });
  }
  const builtIn = BUILT_IN.get(id);
  if (builtIn) return { ...assemble(context, id, file, builtIn), builtIn: true };
  if (folder)
    throw new CoppiceError('invalid-config', `${agentFilePath(context, folder)}: agent.command is missing.`);
  const hint =
    didYouMean(id, knownIds(context)) ?? `Describe it in ${agentFilePath(context, sanitiseAgentId(id))}.`;
  throw new CoppiceError('not-found', `There is no agent "${id}".`, hint);
}

/** The agent as it runs in a terminal, if it can. */
export function inTerminal(agent: Agent): Agent | undefined {
  const command = agent.interactive ?? (agent.builtIn ? [agent.id] : undefined);
  return command && { ...agent, command };
}

/** Fails before anything is created for it. A relative program is looked for from `folder`, if one is given. */
export function expectRunnable(context: Context, agent: Agent, folder?: string): void {
  const { id, command } = agent;
  const [program = ''] = command;
  expectSandbox(context, agent);
  const isRelative = program.includes('/') && !program.startsWith('/');
  if ((isRelative && folder === undefined) || findProgram(program, context.host.env, folder)) return;
  const where = program.includes('/') ? 'does not exist or is not executable' : 'was not found on PATH';
  throw new CoppiceError('agent-unusable', `The program "${program}" of the agent "${id}" ${where}.`);
}

export function listAgents(context: Context): AgentSummary[] {
  const preferred = findDefaultId(context);
  return knownIds(context).map((id) => {
    const summary = { id, builtIn: BUILT_IN.has(id), isDefault: id === preferred };
    try {
      const agent = loadAgent(context, { id });
      expectRunnable(context, agent, agent.workspace);
      return { ...summary, builtIn: agent.builtIn, workspace: agent.workspace };
    } catch (error) {
      return { ...summary, problem: messageOf(error) };
    }
  });
}

/** Every workspace that a readable agent file names. */
export function agentWorkspaces(context: Context): string[] {
  return loadAllFiles(context).flatMap(({ agent }) => agent?.workspace ?? []);
}

export function agentFileProblems(context: Context): { id: string; problem: string }[] {
  return loadAllFiles(context).flatMap(({ id, problem }) => (problem ? { id, problem } : []));
}

function loadAllFiles(context: Context): { id: string; agent?: Agent; problem?: string }[] {
  return agentsWithFiles(context).map((id) => {
    try {
      // A file with no command still serves `run --agent ID -- COMMAND`.
      return { id, agent: loadAgent(context, { id, command: [id] }) };
    } catch (error) {
      return { id, problem: messageOf(error) };
    }
  });
}

export function findDefaultId(context: Context): string | undefined {
  if (context.config.default_agent) return context.config.default_agent;
  if (agentsWithFiles(context).includes('main')) return 'main';
  return [...BUILT_IN.keys()].find((id) => findProgram(id, context.host.env));
}

function defaultAgentId(context: Context): string {
  const id = findDefaultId(context);
  if (id) return id;
  const message = `There is no agent: none of ${[...BUILT_IN.keys()].join(', ')} is on PATH.`;
  throw new CoppiceError(
    'agent-unusable',
    message,
    `Install one, or describe yours in ${agentFilePath(context, 'main')}.`,
  );
}

const agentFilePath = ({ layout }: Context, id: string) => join(layout.agents(id), 'agent.toml');
const agentsWithFiles = (context: Context) =>
  listFolder(context.layout.agents()).filter((id) => exists(agentFilePath(context, id)));
const knownIds = (context: Context) => [...new Set([...agentsWithFiles(context), ...BUILT_IN.keys()])];

function assemble(
  { host, config }: Context,
  id: string,
  file: AgentFile,
  how: Pick<Agent, 'command' | 'protocol'>,
): Agent {
  const { agent, container } = file;
  const expand = (path: string) => expandHome(path, host.home);
  const expandProgram = (words: readonly string[]) =>
    words.map((word, index) => (index === 0 ? expand(word) : word));
  return {
    id,
    command: expandProgram(how.command),
    protocol: how.protocol,
    builtIn: false,
    interactive: agent?.interactive && expandProgram(agent.interactive),
    screen: agent?.screen,
    workspace: agent?.workspace && expand(agent.workspace),
    permissions: agent?.permissions,
    retryCodes: agent?.retry_codes ?? [75],
    timeoutMs: (agent?.timeout_seconds ?? config.runs.timeout_seconds) * 1000,
    silenceSeconds: agent?.silence_seconds,
    useWorktree: container?.worktree_enabled ?? true,
    autoMerge: container?.worktree_auto_merge ?? false,
    cleanup: container?.worktree_cleanup_on_exit ?? false,
    copyFiles: container?.worktree_copy_files ?? [],
    sandbox:
      container?.sandbox === 'bubblewrap'
        ? {
            writable: (container.sandbox_writable ?? []).map(expand),
            network: container.sandbox_network ?? true,
          }
        : undefined,
  };
}
