import { join, normalize } from 'node:path';
import type { Project } from './survey.ts';

type Package = { folder: string; name?: string; main?: string; exports?: unknown } & Partial<
  Record<'scripts' | 'dependencies' | 'devDependencies', Record<string, string>>
>;

const MAX_TESTS_READ = 200;
const TEST_FILE = /(^|\/)_*tests?_*\/.*\.[cm]?[jt]sx?$|(^|[/.])(test|spec)\.[cm]?[jt]sx?$/;

/** Those whose `build` script must run before the tests can, each after the packages that it uses. */
export function packagesToBuild(project: Project, root: Package, members: readonly Package[]): Package[] {
  const unbuilt = members.filter((member) => missingOutputOf(member, project) !== undefined);
  if (root.scripts?.build) return unbuilt.length > 0 || testsNeedBuild(project, root) ? [root] : [];
  const byName = new Map(members.map((member) => [member.name, member]));
  const [seen, ordered] = [new Set<Package>(), [] as Package[]];
  const visit = (member: Package | undefined) => {
    if (!member || seen.has(member)) return;
    seen.add(member);
    for (const name of Object.keys({ ...member.dependencies, ...member.devDependencies }))
      visit(byName.get(name));
    ordered.push(member);
  };
  unbuilt.forEach(visit);
  // The install runs `prepare`, which often builds already.
  return ordered.filter(({ scripts }) => scripts?.build && !/\bbuild\b/.test(scripts.prepare ?? ''));
}

/** The folder that it is imported from, if that is not in git. */
function missingOutputOf({ folder, main, exports }: Package, { files }: Project): string | undefined {
  return [main, ...(JSON.stringify(exports ?? '').match(/(?<=")\.\/[^"]+/g) ?? [])]
    .flatMap((output) => /^(dist|build|lib|out)(?=\/)/.exec(normalize(output ?? '.'))?.[0] ?? [])
    .find((top) => !files.some((file) => file.startsWith(`${join(folder, top)}/`)));
}

/** Most tests use the sources, or build for themselves, and a build would only slow each create. */
function testsNeedBuild(project: Project, root: Package): boolean {
  const output = missingOutputOf(root, project);
  const { test = '', pretest = '', prepare = '' } = root.scripts ?? {};
  if (!output || /\b(build|tsc)(\s|$)/.test(`${pretest} ${test} ${prepare}`)) return false;
  const imported = new RegExp(`(from|import|require)[ (]*['"](\\.\\.?/)*(${output}[/'"]|\\.\\./?['"])`);
  const tests = project.files.filter((file) => TEST_FILE.test(file)).slice(0, MAX_TESTS_READ);
  return test.includes(`${output}/`) || tests.some((file) => imported.test(project.read(file)));
}
