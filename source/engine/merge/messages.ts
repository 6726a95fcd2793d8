import { type Author, readMessages } from '../../git/history.ts';
import type { Entry } from '../../model/entry.ts';
import { Transcript } from '../../store/transcript.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { agentSessionIn } from '../core/lookup.ts';

type Written = { author: Author; message: string };

export const MAX_MESSAGES = 200;
const MAX_SUBJECT = 72;
const SAYS_NOTHING = /^((fixup|squash|amend)! |Merge |wip\b|(tmp|temp|checkpoint)\W*$|\W*$)/i;

const subjectOf = (message: string) => message.split('\n')[0] ?? '';

/** Git's own subject, which message checkers know, and then the commits that `merge.log` asks for, or the task. */
export async function describeMerge(
  context: Context,
  entry: Entry,
  { into, before, tip, log }: { into: string; before: string; tip: string; log: number },
): Promise<string> {
  const commits = await readMessages(gitOf(context, entry), tip, [before], log > 0 ? log : MAX_MESSAGES);
  const listed = commits.map(({ message }) => `\n  ${subjectOf(message)}`).reverse();
  const body = log > 0 ? `* ${entry.branch}:${listed.join('')}` : titleOf(context, entry, commits);
  return [`Merge branch '${entry.branch}' into ${into}`, body].filter(Boolean).join('\n\n');
}

/** The branch goes after a squash, so its messages and its authors go into the one commit. */
export function describeSquash(
  context: Context,
  entry: Entry,
  commits: Written[],
  { message: whole, workMessage: title }: { message?: string; workMessage?: string },
) {
  const [first] = commits;
  const author = first?.author.name ? first.author : undefined;
  const coAuthors = new Set(
    commits
      .filter((commit) => commit.author.email !== author?.email)
      .map((commit) => `Co-authored-by: ${commit.author.name} <${commit.author.email}>`),
  );
  const isAsItWas = commits.length === 1 && (title?.trim() ?? first?.message) === first?.message;
  const list = commits.map(({ message }) => `* ${message}${message.includes('\n') ? '\n' : ''}`).join('\n');
  const text = whole?.trim() ?? (isAsItWas ? first?.message : undefined);
  const parts = text
    ? [text]
    : [title ?? titleOf(context, entry, commits) ?? `Squash ${entry.branch}`, list.trim()];
  return { message: [...parts, [...coAuthors].join('\n')].filter(Boolean).join('\n\n'), author };
}

/** The first subject that says something, since it follows the team's conventions; else the prompt. */
function titleOf({ registry, layout }: Context, entry: Entry, commits: Written[]): string | undefined {
  const subject = commits.map(({ message }) => subjectOf(message)).find((text) => !SAYS_NOTHING.test(text));
  const session = agentSessionIn(registry, entry);
  if (subject || !session) return subject;
  const prompt =
    session.label ??
    new Transcript(layout, session.sessionId).read().items.find(({ role }) => role === 'user')?.text;
  return [...subjectOf(prompt?.trim() ?? '')].slice(0, MAX_SUBJECT).join('') || undefined;
}
