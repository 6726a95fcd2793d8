/** Compares releases such as "0.2.0" and "0.10.1". */
export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
