/** As `Promise.all`, but none of the work is still going on when it fails. The first in the list gives the error. */
export async function allEnded<const Work extends readonly unknown[]>(work: Work) {
  await Promise.allSettled(work);
  for (const one of work) await one;
  return Promise.all(work);
}
