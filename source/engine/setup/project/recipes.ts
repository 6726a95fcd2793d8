import { javascript } from './javascript.ts';
import type { Manager } from './lockfiles.ts';
import type { Recipe } from './recipe.ts';
import type { Project } from './survey.ts';

export const RECIPES: Record<Manager, (project: Project) => Recipe> = {
  npm: javascript,
  pnpm: javascript,
  yarn: javascript,
  bun: javascript,
  // A virtualenv names its own place, so it is never listed as a folder to copy.
  uv(project) {
    const isWorkspace = project.read('pyproject.toml').includes('[tool.uv.workspace]');
    const options = [
      project.lockfile && '--frozen',
      isWorkspace && '--all-packages',
      ...testExtras(project, '--extra'),
    ];
    return {
      install: [['uv sync', ...options.filter(Boolean)].join(' ')],
      test: pythonTests(project, 'uv run --no-sync'),
    };
  },
  poetry: (project) => ({
    install: [['poetry install', ...testExtras(project, '--extras')].join(' ')],
    test: pythonTests(project, 'poetry run'),
  }),
  // Cargo goes by files' times, so it would build a copy of target/ again, or wrongly take it for fresh.
  cargo: ({ lockfile }) => ({
    install: lockfile ? ['cargo fetch --locked'] : [],
    test: ['cargo test --workspace'],
  }),
  go: () => ({ install: ['go mod download'], test: ['go test ./...'] }),
  bundler({ lockfile, files, read }) {
    const isRails = files.includes('bin/rails');
    const hasSpecs = files.some((file) => file.startsWith('spec/'));
    const others = isRails ? ['bin/rails test'] : files.includes('Rakefile') ? ['bundle exec rake'] : [];
    const isVendored = /^BUNDLE_PATH: *['"]?(\.\/)?vendor\/bundle/m.test(read('.bundle/config'));
    const install = ['bundle install'];
    return {
      install,
      whenReused: install,
      test: hasSpecs ? ['bundle exec rspec'] : others,
      ...(isVendored && lockfile && { folders: ['vendor/bundle'], keyFiles: [lockfile] }),
      ...(isRails && { commands: { dev: 'bin/rails server --port $COPPICE_PORT' } }),
    };
  },
};

/** Some projects keep their test tools in an extra, which a plain install leaves out. */
function testExtras({ read }: Project, option: string): string[] {
  const table = /^\[project\.optional-dependencies\]([\s\S]*?)(?=^\[|$(?![\s\S]))/m.exec(
    read('pyproject.toml'),
  )?.[1];
  return [...(table ?? '').matchAll(/^(dev|tests?|testing) *=/gm)].map(([, name]) => `${option} ${name}`);
}

function pythonTests({ read, lockfile, files }: Project, run: string): string[] {
  if (/^name = "pytest"/m.test(read(lockfile ?? '')) || /["'\n]pytest\b/.test(read('pyproject.toml')))
    return [`${run} pytest`];
  if (files.includes('manage.py')) return [`${run} python manage.py test`];
  const tests = files.filter((file) => /(^|\/)test[^/]*\.py$/.test(file));
  const folder = ['tests', 'test'].find(
    (name) => tests.some((file) => file.startsWith(`${name}/`)) && !files.includes(`${name}/__init__.py`),
  );
  return tests.length > 0 ? [`${run} python -m unittest discover${folder ? ` -s ${folder}` : ''}`] : [];
}
