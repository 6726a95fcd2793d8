import * as z from 'zod/mini';
import { messageOf } from '../../model/errors.ts';
import type { Session } from '../../model/session.ts';
import type { Tools } from '../agents/drivers/driver.ts';
import type { ToolAnswer, ToolRequest } from '../agents/tool-calls.ts';
import type { Context } from '../core/context.ts';
import { suggestTask } from './suggest.ts';
import { callUi, isUiOpen } from './ui-inbox.ts';

const NOBODY = { error: 'Nobody is attached to act on suggestions. Mention it in your answer.' };
const answerOfUi = z.object({ taskId: z.string(), dismissed: z.optional(z.boolean()) });

/** Gives `work` the tools that suggest tasks for this session, if a UI is there to act on them. */
export async function withTools<Result>(
  context: Context,
  session: Session,
  work: (tools?: Tools) => Promise<Result>,
): Promise<Result> {
  if (!isUiOpen(context)) return work();
  const { offerTools } = await import('../agents/tool-socket.ts');
  const handle = async (request: ToolRequest) =>
    context.live.isAttended ? carryOut(context, session, request) : forward(context, session, request);
  const tools = await offerTools(context, handle).catch((error) => {
    context.notify('warning', `The agent cannot suggest tasks in this turn: ${messageOf(error)}`);
    return undefined;
  });
  return work(tools).finally(tools?.close);
}

/** A live agent has its tools for as long as it runs, whether or not a UI is there just then. */
export async function answerLiveAgent(context: Context, key: string, request: string): Promise<ToolAnswer> {
  const session = context.registry.get('sessions', key);
  const folder = session?.terminal?.toolsFolder;
  if (!folder) return { error: 'The agent that was offered this tool has ended.' };
  const { answerCall, configFileIn } = await import('../agents/tool-socket.ts');
  return answerCall(configFileIn(folder), request, (call) => forward(context, session, call));
}

function carryOut(context: Context, session: Session, { tool, input }: ToolRequest): ToolAnswer {
  if (tool === 'spawn_task') return { result: { task_id: suggestTask(context, taskOf(session, input)).id } };
  const { task_id } = input;
  return { result: { task_id, dismissed: context.live.suggestions.dismiss(task_id, session.id) } };
}

/** Suggestions live in the process that has the UI. */
async function forward(
  context: Context,
  session: Session,
  { tool, input }: ToolRequest,
): Promise<ToolAnswer> {
  const answer = await (tool === 'spawn_task'
    ? callUi(context, 'taskSuggestions.create', taskOf(session, input))
    : callUi(context, 'taskSuggestions.dismiss', { taskId: input.task_id, sessionKey: session.id }));
  if (answer === undefined) return NOBODY;
  const { taskId, dismissed } = answerOfUi.parse(answer);
  return { result: { task_id: taskId, dismissed } };
}

function taskOf(session: Session, input: Extract<ToolRequest, { tool: 'spawn_task' }>['input']) {
  return { ...input, cwd: input.cwd ?? session.workspace, sessionKey: session.id };
}
