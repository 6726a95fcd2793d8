/** Compares releases such as "0.2.0" and "0.10.1". */
export function isOlder(version: string, than: string): boolean {
  // A collator takes long to load, and the two are nearly always the same.
  return version !== than && version.localeCompare(than, 'en', { numeric: true }) < 0;
}
