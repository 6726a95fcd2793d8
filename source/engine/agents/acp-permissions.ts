import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import type { UpdateReader } from './acp-updates.ts';
import type { Turn } from './driver.ts';

const MAX_OPEN = 32;
const MAX_OPTIONS = 16;
const MAX_OPTION_TEXT = 256;

/** Puts an agent's permission requests to a person. What nobody answers is rejected, never allowed. */
export function permissionAsker(turn: Turn, updates: UpdateReader) {
  let open = 0;
  return async ({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> => {
    const title = updates.titleOf(toolCall);
    const choices = options
      .filter(({ optionId }) => optionId.length <= MAX_OPTION_TEXT)
      .slice(0, MAX_OPTIONS)
      .map(({ optionId, name, kind }) => ({ id: optionId, name: name.slice(0, MAX_OPTION_TEXT), kind }));
    const askable = open < MAX_OPEN && choices.length > 0;
    open++;
    const answer = askable ? await turn.ask({ title, options: choices }) : undefined;
    open--;
    if (turn.signal.aborted) return { outcome: { outcome: 'cancelled' } };
    const chosen = choices.find(({ id }) => id === answer);
    const cause = askable
      ? 'no UI is attached to the process that runs this turn. Start it from the UI, or through a gateway with a UI open'
      : 'it has no options, or too many requests are open';
    updates.line('system', `Permission for "${title}": ${chosen?.name ?? `rejected, because ${cause}`}.`);
    // Never "reject always", which the agent would remember as the person's own choice.
    const optionId = (chosen ?? choices.find(({ kind }) => kind === 'reject_once'))?.id;
    return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
  };
}
