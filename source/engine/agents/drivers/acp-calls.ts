import { relative } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { Action } from '../permissions.ts';
import { TOOL_NAMES, type Turn } from './driver.ts';

/** What is known of a tool call, from all of its messages so far. */
export type Call = { title?: string; kind?: string; command?: string; paths: string[]; mcpTool?: string };

const withCommand = z.object({ command: z.union([z.string(), z.array(z.string())]) });
const fromGemini = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }),
});

/** A later message carries only what has changed. */
export function updatedCall(known: Call | undefined, update: ToolCallUpdate): Call {
  const { title, kind, locations, content, rawInput, _meta } = update;
  const command = z.safeParse(withCommand, rawInput).data?.command;
  const mcp = z.safeParse(fromGemini, _meta).data?.['gemini-cli'].mcp;
  const diffs = (content ?? []).flatMap((part) => (part.type === 'diff' ? part.path : []));
  return {
    title: titleOf(title, known?.title),
    kind: kind ?? known?.kind,
    command: Array.isArray(command) ? command.map(asWord).join(' ') : (command ?? known?.command),
    paths: [...new Set([...(locations?.map(({ path }) => path) ?? known?.paths ?? []), ...diffs])],
    mcpTool: mcp && `${mcp.server_name}/${mcp.tool_name}`,
  };
}

/** opencode first names its tool, and later gives a bare path as the title. */
function titleOf(title: string | null | undefined, earlier: string | undefined): string | undefined {
  return title?.startsWith('/') && /^\w+$/.test(earlier ?? '') ? `${earlier} ${title}` : title || earlier;
}

const asWord = (word: string) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** The call's own title, followed by any command or path that the title leaves out. */
export function wholeTitle({ title = 'A tool call', command, paths }: Call, cwd: string): string {
  const isNamed = (path: string) =>
    [path, path.replace(`${cwd}/`, ''), relative(cwd, path)].some((form) =>
      ` ${title} `.replace(/["'`]/g, ' ').includes(` ${form} `),
    );
  const unnamed = [
    ...(command === undefined || title.includes(command) ? [] : [command]),
    ...paths.filter((path) => path !== cwd && !isNamed(path)),
  ];
  return unnamed.length > 0 ? `${title}: ${unnamed.join(', ')}` : title;
}

export function actionOf(call: Call, { cwd, tools }: Turn): Action {
  const { title = '', kind, command, paths, mcpTool } = call;
  const ourTools = new RegExp(`^(mcp__)?${tools?.name}(__?|[./])(${TOOL_NAMES.join('|')})$`);
  const isEdit = command === undefined && ['edit', 'delete', 'move'].includes(kind ?? '');
  return {
    title: wholeTitle(call, cwd),
    command: kind === 'execute' ? (command ?? title) : undefined,
    edits: isEdit ? paths : undefined,
    isOurTool:
      tools && (kind ?? 'other') === 'other' && command === undefined && ourTools.test(mcpTool ?? title),
  };
}
