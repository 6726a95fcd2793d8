import { type FileView, linesIn, type Row } from '../../diff/file-view.ts';
import { Editor } from '../../store/editor.ts';
import type { Store } from '../../store/store.ts';
import type { Review } from './review.ts';

export const searchField = (store: Store) => store.stateOf(newField);
export const isSearching = ({ dialogs }: Store) => dialogs.current?.name === 'search';
const newField = () => new Editor();

/** The screen draws the field itself, so that nothing covers the matches as they are found. */
export function startSearch(store: Store, review: Review): void {
  const { cursor, top } = review;
  const field = searchField(store);
  field.text = '';
  review.isInFileList = false;
  const look = () => {
    review.goTo(cursor, cursor - top);
    review.search = patternOf(field.text);
    const found = findMatch(review, 1, cursor, { unfolds: false });
    if (found !== undefined) review.jumpTo(found);
  };
  const cancel = () => {
    field.text = '';
    look();
    store.dialogs.close();
  };
  const accept = () => {
    store.dialogs.close();
    if (review.search && !matches(review.row, review.search)) stepMatch(store, review, 1);
  };
  store.dialogs.open({
    name: 'search',
    render: () => null,
    choices: () => [
      { keys: ['enter'], label: 'find', run: accept },
      { keys: ['esc'], label: 'cancel', run: cancel },
    ],
    type: (key) => field.press(key) && look(),
  });
}

/** It goes round the ends, and unfolds a file that has a match. */
export function stepMatch(store: Store, review: Review, by: 1 | -1): void {
  const found = findMatch(review, by, review.cursor + by, { unfolds: true });
  const isPartial = review.files.some(({ diff }) => diff.withheld === 'unloaded');
  if (found !== undefined) review.jumpTo(found);
  else
    store.messages.say(`Nothing ${isPartial ? 'that is loaded ' : ''}matches "${searchField(store).text}".`);
}

/** Plain text. Case counts only if it has a capital. */
function patternOf(text: string): RegExp | undefined {
  if (!text) return undefined;
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), text === text.toLowerCase() ? 'gi' : 'g');
}

function findMatch(review: Review, by: 1 | -1, from: number, how: { unfolds: boolean }): number | undefined {
  const { rows, search } = review;
  for (let step = 0; search && step < rows.length; step++) {
    const index = (from + step * by + rows.length) % rows.length;
    const row = rows[index];
    if (how.unfolds && row?.kind === 'header' && !row.file.isOpen && hidesMatch(row.file, search)) {
      row.file.isOpen = true;
      review.update(row.file);
      const isWanted = (other: Row) => other.file === row.file && matches(other, search);
      return by > 0 ? review.rows.findIndex(isWanted) : review.rows.findLastIndex(isWanted);
    }
    if (matches(row, search)) return index;
  }
  return undefined;
}

const hidesMatch = ({ diff }: FileView, search: RegExp) =>
  diff.hunks.some(({ lines }) => lines.some(({ text }) => text.search(search) >= 0));

function matches(row: Row | undefined, search: RegExp): boolean {
  if (row?.kind === 'header') return row.file.diff.path.search(search) >= 0;
  if (row?.kind === 'comment') return row.comment.text.search(search) >= 0;
  return linesIn(row).some(({ source }) => source.text.search(search) >= 0);
}
