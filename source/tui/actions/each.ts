import type { CallOptions } from '../../api/client.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { explain } from '../text/explain.ts';

type Named = { name: string };

export const namesOf = (rows: readonly Named[]) =>
  someOf(
    rows.map(({ name }) => name),
    3,
  );

/**
 * Acts on several rows in turn; one failure does not stop the rest. `act` says whether it did its row, and
 * `summarise` words those. Failures are thrown at the end, after that summary.
 */
export async function actOnEach<Row extends Named>(
  rows: readonly Row[],
  { signal }: CallOptions,
  act: (row: Row) => Promise<boolean>,
  summarise: (done: Row[]) => string,
): Promise<string | undefined> {
  const done: Row[] = [];
  const failures: string[] = [];
  for (const row of rows) {
    if (signal?.aborted) break;
    try {
      if (await act(row)) done.push(row);
    } catch (error) {
      failures.push(explain(error));
    }
  }
  const summary = done.length > 0 ? [summarise(done)] : [];
  if (failures.length > 0) throw new CoppiceError('refused', [...summary, ...failures].join('\n'));
  return summary[0];
}
