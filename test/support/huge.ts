/** A shell command that makes files 2 GiB long, without writing that much. */
export const huge = (...files) =>
  files.map((file) => `dd if=/dev/null of=${file} bs=1 seek=${2 ** 31} 2>/dev/null`).join('; ');
