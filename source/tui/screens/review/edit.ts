import { editor, handOver } from '../../actions/hand-over.ts';
import { linesIn, type Row } from '../../diff/file-view.ts';
import type { Store } from '../../store/store.ts';
import { load } from './load.ts';
import type { Review } from './review.ts';

/** Opens the editor at the row's line, or at the nearest that the file still has. */
export async function edit(store: Store, review: Review, row: Row): Promise<void> {
  const { rows, cursor } = review;
  const { env } = store.host;
  const numberIn = (other: Row) => (other.file === row.file ? linesIn(other).at(-1)?.new : undefined);
  const near = [...rows.slice(cursor), ...rows.slice(0, cursor).reverse()].find(numberIn);
  const line = row.kind === 'comment' ? row.comment.line : near && numberIn(near);
  const args = argumentsFor(env.VISUAL || env.EDITOR || '', `./${row.file.diff.path}`, line ?? 1);
  await handOver(store, review.worktree, editor(env, args));
  await load(store, review);
}

function argumentsFor(command: string, file: string, line: number): string[] {
  const isOneOf = (names: string) => new RegExp(`(^|[/\\s"'])(${names})["']?(\\s|$)`).test(command);
  if (isOneOf('code|code-insiders|codium|cursor|windsurf')) return ['--goto', `${file}:${line}`];
  return isOneOf('subl|zed|hx|helix') ? [`${file}:${line}`] : [`+${line}`, file];
}
