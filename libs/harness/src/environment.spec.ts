import { join } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.js';
import { put } from './fake-cli.fixture.js';
import { createHarnesses } from './harnesses.js';

const HOME = scratchFolder();
const ordinary = { HOME, PATH: '/bin', LC_ALL: 'C', HTTPS_PROXY: 'http://127.0.0.1:1', DISABLE_TELEMETRY: '1' };
const env = {
  ...ordinary,
  EDITOR: 'vi',
  ANTHROPIC_API_KEY: 'key',
  CLAUDE_CONFIG_DIR: '/another',
  LEEWAY_TOKEN: 'token',
  LEEWAY_OWNER_TOKEN: 'token',
};
const request = { cwd: '/', model: null, permission: 'edit' } as const;
const profile = { harness: 'claude', label: 'work', folder: '/work/' } as const;

it('gives a task only the allow-list, its profile and what the runner adds', async () => {
  const launch = await createHarnesses({ env }).claude.launch({ ...request, profile, env: { LEEWAY_ATTEMPT_ID: 'a' } });

  expect(launch.env).toEqual({ ...ordinary, CLAUDE_CONFIG_DIR: '/work/', LEEWAY_ATTEMPT_ID: 'a' });
});

it("lets passEnv add variables, but never Leeway's tokens or another profile", async () => {
  const { claude } = createHarnesses({ env, passEnv: ['EDITOR', 'LEEWAY_OWNER_TOKEN', 'CLAUDE_CONFIG_DIR'] });

  expect((await claude.launch({ ...request, profile })).env).toEqual({
    ...ordinary,
    EDITOR: 'vi',
    CLAUDE_CONFIG_DIR: '/work/',
  });
});

it('leaves a terminal all but what changes who pays, and unsets the variable for the default profile', () => {
  expect(createHarnesses({ env }).claude.interactive(join(HOME, '.claude/')).env).toEqual({
    ...ordinary,
    EDITOR: 'vi',
  });
});

it('keeps the variable for an owner who has only ever used ~/.claude through it', () => {
  const home = scratchFolder();
  const folder = join(home, '.claude');
  const { claude } = createHarnesses({ env: { HOME: home } });

  put(join(folder, '.claude.json'), {});
  expect(claude.interactive(folder).env.CLAUDE_CONFIG_DIR).toBe(folder);
  put(join(home, '.claude.json'), {});
  expect(claude.interactive(folder).env.CLAUDE_CONFIG_DIR).toBeUndefined();
});

it('names the variables that change who pays or block usage reads, and whether they get through', () => {
  const risky = { ...env, ANTHROPIC_BASE_URL: 'x', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', CODEX_API_KEY: '' };
  const { claude, codex } = createHarnesses({ env: risky, passEnv: ['ANTHROPIC_BASE_URL'] });

  expect(claude.hazards()).toMatchObject([
    { variable: 'ANTHROPIC_API_KEY', effect: 'changes-who-pays', passed: false },
    { variable: 'ANTHROPIC_BASE_URL', effect: 'changes-who-pays', passed: true },
    { variable: 'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', effect: 'blocks-usage-reads', passed: true },
  ]);
  expect(codex.hazards()).toEqual([]);
});
