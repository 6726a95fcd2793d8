import * as z from 'zod/mini';
import { parseJson } from '../failure.ts';
import { type FailedCheck, type Feedback, MAX_LOGS, MAX_PAGES, type Thread } from '../forge.ts';
import type { Program } from '../program.ts';
import { request, rest, shaped, withoutLog } from '../request.ts';

const pipeline = z.object({ id: z.int(), project_id: z.int(), status: z.string(), web_url: z.string() });
const job = z.object({ id: z.int(), name: z.string(), web_url: z.string(), allow_failure: z.boolean() });
const note = z.object({
  body: z.string(),
  author: z.object({ username: z.string() }),
  system: z.boolean(),
  resolvable: z.boolean(),
  resolved: z.nullish(z.boolean()),
  position: z.nullish(z.object({ new_path: z.nullish(z.string()), new_line: z.nullish(z.int()) })),
});

/** `path` is that of the merge request in the API. */
export async function feedback(program: Program, path: string): Promise<Feedback> {
  const [{ head_pipeline: latest }, discussions] = await Promise.all([
    rest(program, path, z.object({ head_pipeline: z.nullish(pipeline) })),
    readPages(program, `${path}/discussions?`, z.object({ notes: z.array(note) })),
  ]);
  const threads = discussions.items
    .map(({ notes }) => notes.filter(({ system }) => !system))
    .filter((notes) => notes.some(({ resolvable, resolved }) => resolvable && !resolved))
    .map(toThread);
  return {
    checks: latest ? await failedJobs(program, latest) : [],
    threads,
    isPartial: discussions.isPartial,
  };
}

function toThread(notes: z.infer<typeof note>[]): Thread {
  const { new_path: file, new_line: line } = notes[0]?.position ?? {};
  return {
    place: file && line ? `${file}:${line}` : (file ?? undefined),
    comments: notes.map(({ author, body }) => ({ author: author.username, text: body })),
  };
}

async function failedJobs(program: Program, latest: z.infer<typeof pipeline>): Promise<FailedCheck[]> {
  // A fork's pipeline runs in the fork.
  const project = `projects/${latest.project_id}`;
  const { items } = await readPages(program, `${project}/pipelines/${latest.id}/jobs?scope=failed&`, job);
  const failed = items.filter((one) => !one.allow_failure);
  if (failed.length === 0 && latest.status === 'failed')
    return [{ name: 'The pipeline, though none of its own jobs', url: latest.web_url, log: '' }];
  const logOf = (id: number) =>
    request(program, `${project}/jobs/${id}/trace`).then(({ body }) => body, withoutLog);
  return Promise.all(
    failed.map(async ({ id, name, web_url: url }, at) => ({
      name,
      url,
      log: at < MAX_LOGS ? await logOf(id) : '',
    })),
  );
}

async function readPages<Item extends z.ZodMiniType>(program: Program, query: string, item: Item) {
  const items: z.output<Item>[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const { body, headers } = await request(program, `${query}per_page=100&page=${page}`);
    items.push(...shaped(program, z.array(item), parseJson(body)));
    if (!headers.get('x-next-page')) return { items, isPartial: false };
  }
  return { items, isPartial: true };
}
