import { CoppiceError, hasCode } from '../../../model/errors.ts';
import type { ViewerInput } from '../../../model/terminal/protocol.ts';
import type { Output, Size, TerminalRef } from '../../../model/terminal/terminal.ts';
import { findTerminal } from '../../../store/terminals.ts';
import type { Context } from '../../core/context.ts';
import { HolderLine } from './line.ts';

type Viewing = { line: HolderLine; terminal: TerminalRef; end(): void };

/** The viewers whose bytes this process relays. */
const viewings = new Map<string, Viewing>();

/** Attaches the caller, until it detaches or is gone. Returns the viewer's id. */
export async function beginViewing(
  { layout, gone }: Context,
  terminal: TerminalRef,
  size: Size,
): Promise<string> {
  const line = await HolderLine.open(layout, terminal);
  const viewerId = crypto.randomUUID();
  const end = () => {
    gone?.removeEventListener('abort', end);
    viewings.delete(viewerId);
    line.close(detached());
  };
  viewings.set(viewerId, { line, terminal, end });
  if (gone?.aborted) end();
  else gone?.addEventListener('abort', end);
  await line.promptly(line.call('attach', size)).catch((error) => {
    end();
    throw error;
  });
  return viewerId;
}

/** Waits for what the viewer is to show next. */
export async function readOutput(context: Context, viewerId: string): Promise<Output> {
  const { line, terminal, end } = viewingOf(viewerId);
  context.signal?.addEventListener('abort', end);
  const output = await line.call('read', {}).catch((error): Output => {
    if (!hasCode(error, 'not-found')) throw error;
    return { data: '', ending: findTerminal(context.layout, terminal)?.ending ?? { wasClosed: false } };
  });
  if (output.ending) end();
  return output;
}

export async function writeInput(viewerId: string, input: ViewerInput): Promise<void> {
  const { line } = viewingOf(viewerId);
  await line.promptly(line.call('write', input));
}

export function endViewing(viewerId: string): void {
  viewings.get(viewerId)?.end();
}

function viewingOf(viewerId: string): Viewing {
  const viewing = viewings.get(viewerId);
  if (!viewing) throw detached();
  return viewing;
}

/** Every detach ends a read in this way, so it must not be logged as a failure. */
const detached = () => new CoppiceError('interrupted', 'That viewer is no longer attached.');
