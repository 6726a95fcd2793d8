import type { PermissionOption, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { type Action, DENY } from '../permissions.ts';
import type { Turn } from './driver.ts';

const MAX_OPTIONS = 16;
const MAX_OPTION_TEXT = 256;

export async function answerRequest(
  { permissions, signal }: Turn,
  action: Action,
  offered: PermissionOption[],
): Promise<RequestPermissionResponse> {
  // An agent may write an "always" into its own settings.
  const options = offered
    .filter(({ optionId, kind }) => kind.endsWith('_once') && optionId.length <= MAX_OPTION_TEXT)
    .slice(0, MAX_OPTIONS)
    .map(({ optionId, name, kind }) => ({ id: optionId, name: name.slice(0, MAX_OPTION_TEXT), kind }));
  const no = options.find(({ kind }) => kind === 'reject_once');
  const chosen = (await permissions.choose(action, no ? options : [...options, DENY])) ?? no;
  if (signal.aborted || !chosen || chosen === DENY) return { outcome: { outcome: 'cancelled' } };
  return { outcome: { outcome: 'selected', optionId: chosen.id } };
}
