import type { Action } from '../permissions.ts';

// What Claude Code prints with `--output-format stream-json`, as far as it is used here.

type Input = Record<string, unknown>;
export type Block = {
  type: string;
  text?: string;
  name?: string;
  input?: Input;
  id?: string;
  tool_use_id?: string;
};
export type ControlRequest = {
  subtype: string;
  tool_name: string;
  input: Input;
  decision_reason_type?: string;
};
export type ClaudeEvent = {
  type: string;
  subtype?: string;
  session_id?: string;
  message?: { content: Block[] | string };
  error?: string;
  state?: string;
  tasks?: { task_type: string; description: string }[];
  attempt?: number;
  request_id?: string;
  request?: ControlRequest;
  is_error?: boolean;
  api_error_status?: number;
  result?: string;
  errors?: string[];
  total_cost_usd?: number;
  usage?: Record<string, number | undefined>;
};

const EDITORS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

export function actionOf({ tool_name: name, input, decision_reason_type: cause }: ControlRequest): Action {
  const { command, file_path, notebook_path } = input;
  const path = file_path ?? notebook_path;
  if (name === 'Bash' && typeof command === 'string') {
    const note = input.dangerouslyDisableSandbox ? ' (outside its sandbox)' : '';
    return { title: `${command}${note}`, command };
  }
  if (typeof path !== 'string' || ![...EDITORS, 'Read'].includes(name))
    return { title: `${name} ${JSON.stringify(input)}` };
  // A user's rule, or Claude's guard on files such as its own settings, wants a person.
  const isRoutine = EDITORS.includes(name) && [undefined, 'mode', 'workingDir'].includes(cause);
  return { title: `${name} ${path}`, edits: isRoutine ? [path] : undefined };
}

export function describeCall({ name, input }: Block): string {
  return `${name} ${input?.command ?? input?.file_path ?? input?.pattern ?? input?.description ?? ''}`.trim();
}

/** Claude counts cached input apart. */
export function tokensOf(usage: NonNullable<ClaudeEvent['usage']>) {
  const { input_tokens = 0, cache_creation_input_tokens = 0, cache_read_input_tokens = 0 } = usage;
  return {
    inputTokens: input_tokens + cache_creation_input_tokens + cache_read_input_tokens,
    outputTokens: usage.output_tokens ?? 0,
  };
}
