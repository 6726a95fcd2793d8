import type { SessionRow } from '../../model/session.ts';
import { hasFailed } from '../data/sessions.ts';
import { faint, type Line } from './line.ts';
import { bullet } from './wrap.ts';

/** What a session asks of the user, why its last turn did not succeed, or that its screen is only the last one. */
export function sessionAlert(session: SessionRow, answerKey: string, width: number): Line[] {
  const { permission, reason, state, agentId } = session;
  if (permission) return bullet('◐', `Press ${answerKey} to answer: ${permission.title}`, width, 'warning');
  if (state === 'waiting')
    return bullet('◐', `Press ${answerKey} to answer${reason ? `: ${reason}` : '.'}`, width, 'warning');
  if (hasFailed(session))
    return bullet('✗', reason ?? `The last turn of ${agentId} did not finish.`, width, 'bad');
  if (reason && state !== 'running') return bullet('!', reason, width, 'warning');
  const isClosed = session.mode === 'terminal' && !session.isOpen && state !== 'running';
  return isClosed ? [faint(`The agent is closed. Press ${answerKey} to open it again.`)] : [];
}

/** " · 12.3k tokens in, 800 out · $0.41", as far as the agent has reported it. */
export function usageText(spender: Pick<SessionRow, 'usage'> | undefined): string {
  if (!spender?.usage) return '';
  const { inputTokens, outputTokens, costUsd } = spender.usage;
  const cost = costUsd === undefined ? '' : ` · $${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`;
  return ` · ${tokens(inputTokens)} tokens in, ${tokens(outputTokens)} out${cost}`;
}

function tokens(amount: number): string {
  if (amount < 1000) return String(amount);
  return amount < 999_950 ? `${(amount / 1e3).toFixed(1)}k` : `${(amount / 1e6).toFixed(1)}M`;
}
