import { readMessages } from '../../../git/history.ts';
import { HEADS, REMOTES, resolveCommit } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import { Transcript } from '../../../store/transcript.ts';
import { gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { agentSessionIn } from '../../core/lookup.ts';
import type { Site } from './site.ts';

const MAX_COMMITS = 50;
const MAX_TITLE = 120;
/** Three parts of this size stay within GitHub's 65,536 characters. */
const MAX_PART = 20_000;

/** In the order in which the forges look. */
const TEMPLATES = [
  /^\.github\/pull_request_template(\.md|\.txt)?$/i,
  /^pull_request_template(\.md|\.txt)?$/i,
  /^docs\/pull_request_template(\.md|\.txt)?$/i,
  /^\.gitlab\/merge_request_templates\/default\.md$/i,
];

/** A title and a body from the commits that `base` lacks, the task's prompt and the repository's template. */
export async function suggestWording(context: Context, site: Site, entry: Entry, base: string) {
  const git = gitOf(context, entry);
  const from =
    (await resolveCommit(git, `${REMOTES}${site.remote}/${base}`)) ??
    (await resolveCommit(git, HEADS + base)) ??
    entry.baseCommit;
  const commits = await readMessages(git, HEADS + entry.branch, [from], MAX_COMMITS);
  const subjects = commits.map(({ message }) => firstLine(message));
  const prompt = firstPrompt(context, entry);
  const isSingle = commits.length === 1;
  const title = (isSingle && subjects[0]) || firstLine(prompt) || subjects[0] || entry.name;
  const summary = isSingle
    ? (commits[0]?.message.replace(/^.*/, '').trim() ?? '')
    : subjects.map((subject) => `- ${subject}`).join('\n');
  const parts = [
    // GitLab obeys a line such as "/merge" in a description.
    summary.replace(/^\/(?=[a-z_]+(\s|$))/gim, '\\/'),
    prompt && `The task:\n\n${prompt.replace(/^/gm, '> ')}`,
    await template(context, entry, from),
  ];
  return {
    title: title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE - 1)}…` : title,
    body: parts.flatMap((part) => part.slice(0, MAX_PART) || []).join('\n\n'),
    commits: commits.length,
  };
}

const firstLine = (text: string) => text.split('\n', 1)[0]?.trim() ?? '';

function firstPrompt({ registry, layout }: Context, entry: Entry): string {
  const session = agentSessionIn(registry, entry);
  // A visitor was called in to mend something, and its prompt is ours.
  if (!session || entry.ownerKind === 'manual') return '';
  const { items } = new Transcript(layout, session.sessionId).since(0);
  return (items.find(({ role }) => role === 'user')?.text ?? session.label ?? '').trim();
}

/** From the base's commit, where the forge reads it too. In a checkout it could be a link to any file. */
async function template(context: Context, entry: Entry, commit: string): Promise<string> {
  const git = gitOf(context, entry);
  const folders = ['.', '.github/', 'docs/', '.gitlab/merge_request_templates/'];
  const listing = await git.text(['ls-tree', '-z', commit, '--', ...folders]);
  const files = [...listing.matchAll(/(?:^|\0)100\d+ blob (\w+)\t([^\0]+)/g)];
  const [id] = TEMPLATES.flatMap((name) => files.find(([, , path = '']) => name.test(path))?.[1] ?? []);
  const text = id ? await git.text(['cat-file', 'blob', id], { maxBytes: MAX_PART * 4 }) : '';
  return text.replaceAll('\r\n', '\n').trim();
}
