import { decide, type RunSettings } from '../../model/decision.ts';
import { addUsage, type RunResult, type Session, type Usage } from '../../model/session.ts';
import { type Agent, loadAgent } from '../agents/agent.ts';
import { type Attempt, type Denial, type Execution, execute } from '../agents/execute.ts';
import { withRewindNotice } from '../checkpoints/notice.ts';
import { beginTurn, endTurn } from '../checkpoints/turns.ts';
import type { Context } from '../core/context.ts';
import { releaseLease, takeLease } from '../core/take-lease.ts';
import { conclude } from './conclude.ts';
import { withDenials } from './denials.ts';
import { askPerson } from './requests.ts';
import { summarise } from './summary.ts';
import { withTools } from './tools.ts';
import { prepareWorkingFolder } from './working-folder.ts';

// The one pipeline behind a run, a session's turn and a card: prepare, hold, execute, conclude.

export type Job = Pick<Execution, 'prompt' | 'signal' | 'say'> & {
  runId: string;
  /** For a run or a card: retry, then merge or clean up. Without it a turn's end only releases the lock. */
  settings?: RunSettings;
};

export function agentOf(context: Context, { agentId, command }: Session): Agent {
  return loadAgent(context, { id: command && agentId === 'command' ? undefined : agentId, command });
}

export async function runPipeline(context: Context, session: Session, job: Job): Promise<RunResult> {
  const { prompt, settings } = job;
  const agent = agentOf(context, session);
  const { entry, cwd } = await prepareWorkingFolder(context, session, agent);
  const lease = entry && (await takeLease(context, entry));
  let attempt: Attempt;
  let attempts = 0;
  let usage: Usage | undefined;
  const denials: Denial[] = [];
  try {
    if (entry) await beginTurn(context, entry, { prompt: prompt || session.command?.join(' ') });
    const told = entry && prompt ? await withRewindNotice(context, entry, prompt) : prompt;
    for (;;) {
      attempt = await attemptOnce(context, { ...job, prompt: told }, { agent, session, entry, cwd });
      usage = addUsage(usage, attempt.usage);
      denials.push(...(attempt.denied ?? []));
      const facts = {
        exit: attempt.exit,
        attempts: ++attempts,
        stopped: job.signal.aborted,
        lossless: false,
      };
      if (!settings || decide({ ...settings, ...facts }) !== 'retry') break;
      context.notify('info', `${attempt.reason}; trying again.`);
    }
  } finally {
    if (entry) await endTurn(context, entry, { usage });
    if (lease) await releaseLease(context, lease);
  }
  const exit = attempt.exit === 'retry' ? 'error' : attempt.exit;
  const ran: RunResult = {
    exit,
    reason: attempt.reason,
    outcome: 'kept',
    attempts,
    sessionKey: session.id,
    usage,
  };
  const willCommit =
    entry !== undefined && settings !== undefined && (settings.autoMerge || settings.cleanup);
  const result = withDenials(ran, denials, { isRun: settings !== undefined, willCommit });
  return entry && settings
    ? conclude(context, entry, result, settings, commitMessage(session, prompt))
    : result;
}

async function attemptOnce(
  context: Context,
  { prompt, signal, say, runId }: Job,
  setting: Pick<Execution, 'agent' | 'session' | 'entry' | 'cwd'>,
): Promise<Attempt> {
  const { agent, session } = setting;
  // An agent that ends takes its open requests with it.
  const ended = new AbortController();
  const end = () => ended.abort();
  const asked: Promise<unknown>[] = [];
  const ask: Execution['ask'] = (request, withdrawn) => {
    const answer = askPerson(context, session.id, request, AbortSignal.any([ended.signal, withdrawn])).catch(
      async (error) => {
        await context.debug.failure('Asking for permission', error);
        return undefined;
      },
    );
    asked.push(answer);
    return answer;
  };
  const permissions = session.permissions ?? agent.permissions ?? 'edits';
  const summary = () => summarise(context, session, runId);
  signal.addEventListener('abort', end);
  try {
    return await withTools(context, session, (tools) =>
      execute(context, { ...setting, prompt, signal, say, permissions, ask, summary, tools }),
    );
  } finally {
    signal.removeEventListener('abort', end);
    end();
    await Promise.all(asked);
  }
}

function commitMessage({ label, command, agentId }: Session, prompt: string): string {
  const [firstLine = ''] = (label ?? (prompt.trim() || command?.join(' ')) ?? '')
    .replaceAll('\0', '')
    .split('\n');
  return [...firstLine].slice(0, 72).join('').trim() || `Work by ${agentId}`;
}
