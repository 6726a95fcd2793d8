import { expect, test } from 'vitest';
import { projectAt } from '../../source/forge/address.ts';

test.each([
  ['https://github.com/acme/shop.git', 'github.com acme/shop'],
  ['https://me:p@ss@GitHub.com:443/acme/.github/', 'github.com acme/.github'],
  ['git@gitlab.com:acme/web/shop.git', 'gitlab.com acme/web/shop'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'github.com acme/shop'],
  ['https://code.example.invalid:8443/acme/shop', 'code.example.invalid:8443 acme/shop'],
  ['/srv/git/acme/shop.git', undefined],
  ['file:///srv/acme/shop.git', undefined],
  ['ext::sh -c x/y', undefined],
  ['-oProxyCommand=x:acme/shop', undefined],
  ['https://github.com/acme/../../user', undefined],
  ['https://github.com/acme/shop?x={owner}', undefined],
])('%s names %s', (url, expected) => {
  const project = projectAt(url);
  expect(project && `${project.host} ${project.path}`).toBe(expected);
});
