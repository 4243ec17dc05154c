import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.js';
import { put } from './fake-cli.fixture.js';
import { createHarnesses, discoverProfiles, readAllProfiles } from './harnesses.js';

function homeWith(...files: string[]): string {
  const home = scratchFolder();
  for (const file of files) put(join(home, file), {});
  return home;
}

it('finds the default profiles and their siblings, and passes over other tools with similar names', async () => {
  const home = homeWith(
    '.claude.json',
    '.claude-work/.claude.json',
    '.claude-équipe 東京/.credentials.json',
    '.claude-some-tool/settings.json',
    '.claude-a-file',
    '.codex/auth.json',
    '.codex-keyring/config.toml',
  );

  const { profiles, searched } = await discoverProfiles(createHarnesses({ env: { HOME: home } }));

  expect(profiles.map(({ harness, label }) => `${harness} ${label}`)).toEqual([
    'claude default',
    'claude work',
    'claude équipe 東京',
    'codex default',
    'codex keyring',
  ]);
  expect(searched).toEqual(['.claude', '.claude-*', '.codex', '.codex-*'].map((place) => join(home, place)));
});

it("adds listed and selected folders once each, in the owner's spelling, with labels that differ", async () => {
  const home = homeWith('.claude-work/.claude.json', 'elsewhere/work/.claude.json');
  symlinkSync(join(home, '.claude-work'), join(home, '.claude-zalias'));
  const env = { HOME: home, CLAUDE_CONFIG_DIR: `${home}/.claude-work/` };

  const { claude } = createHarnesses({ env, profileFolders: { claude: [`${home}/elsewhere/work`] } });

  expect((await claude.discover()).profiles).toEqual([
    { harness: 'claude', label: 'work', folder: `${home}/.claude-work/` },
    { harness: 'claude', label: 'work-2', folder: `${home}/elsewhere/work` },
  ]);
});

it('says so when a listed folder is no profile, and runs nothing in it', async () => {
  const home = scratchFolder();
  const folder = join(home, 'mistake');
  mkdirSync(folder);

  const { accounts } = await readAllProfiles(
    createHarnesses({ env: { HOME: home }, profileFolders: { codex: [folder] } }),
  );

  expect(accounts).toMatchObject([{ usable: false, reason: expect.stringContaining('holds no Codex profile') }]);
  expect(readdirSync(folder)).toEqual([]);
});
