import fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { BUILT_IN } from '../../source/engine/agents/built-ins.ts';
import { readText } from '../../source/system/files.ts';
import { testWith } from './needs.ts';
import { canGoOffline, goOffline } from './offline.ts';
import { PROJECT } from './world.ts';

export const REAL_AGENTS = [...BUILT_IN.keys()];

const FIXTURES = join(PROJECT, 'fixtures/agents/real');
const { COPPICE_TEST_AGENTS, XDG_CACHE_HOME } = process.env;
const INSTALLED =
  COPPICE_TEST_AGENTS || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'coppice-test-agents');
const KEY = 'made-up-key';

export function testWithRealAgents() {
  const isInstalled =
    readText(join(INSTALLED, 'installed.json')) === readText(join(FIXTURES, 'package.json'));
  return isInstalled
    ? testWith('a network namespace (Linux, with unshare, nsenter and ip)', canGoOffline())
    : testWith('the real agents, which scripts/install-agents.sh installs', false);
}

/**
 * Puts the four real agents on the world's PATH: offline, and signed in to the model of fixtures/agents/real/model.js.
 * Their permissions and their trust in folders are as their makers set them. Returns a reader of their settings files.
 */
export async function addRealAgents(world) {
  const programs = Object.fromEntries(
    REAL_AGENTS.map((id) => [id, join(INSTALLED, 'node_modules/.bin', id)]),
  );
  const url = await goOffline(world, { server: join(FIXTURES, 'model.js'), programs });
  Object.assign(world.env, {
    SHELL: '/bin/bash',
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: KEY,
    GEMINI_CLI_NO_RELAUNCH: 'true',
    SCRIPTED_API_KEY: KEY,
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    npm_config_offline: 'true',
  });
  const onboarded = {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [KEY] },
  };
  world.write(join(world.home, '.claude.json'), JSON.stringify(onboarded));
  const settings = settingsFor(url);
  for (const [path, text] of Object.entries(settings)) world.write(join(world.home, path), text);
  const paths = [...Object.keys(settings), '.claude/settings.json', '.gemini/trustedFolders.json'];
  return () => [
    ...paths.map((path) => readText(join(world.home, path))),
    fs.existsSync(join(world.home, '.gemini/policies')),
  ];
}

const settingsFor = (url) => ({
  '.codex/config.toml': `model_provider = "scripted"
check_for_update_on_startup = false
# A world lies in the temporary folder, where Codex would otherwise write unasked.
[sandbox_workspace_write]
exclude_slash_tmp = true
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
  '.gemini/settings.json': JSON.stringify({
    // Otherwise it first asks another model which one to use.
    model: { name: 'gemini-2.5-pro' },
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  }),
  '.config/opencode/opencode.json': JSON.stringify({
    $schema: 'https://opencode.ai/config.json',
    model: 'scripted/scripted',
    enabled_providers: ['scripted'],
    provider: {
      scripted: {
        npm: '@ai-sdk/anthropic',
        options: { baseURL: `${url}/v1`, apiKey: KEY },
        models: { scripted: { limit: { context: 200_000, output: 8000 }, cost: { input: 3, output: 15 } } },
      },
    },
  }),
});
