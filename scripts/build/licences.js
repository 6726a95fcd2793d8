import fs from 'node:fs';
import { join } from 'node:path';

/** The bundles hold copies of other packages, whose licences ask to travel with them. */
export function writeLicences(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'));
    const files = ['.', 'build']
      .filter((inside) => fs.existsSync(join(folder, inside)))
      .flatMap((inside) =>
        fs
          .readdirSync(join(folder, inside))
          .filter((file) => /^licen[cs]e/i.test(file))
          .map((file) => join(folder, inside, file)),
      );
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => fs.readFileSync(file, 'utf8').trim()),
    ].join('\n\n');
  });
  fs.writeFileSync('dist/LICENSES.txt', `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
