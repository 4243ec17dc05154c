import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.js';
import { put } from './fake-cli.fixture.js';
import { SESSION_ID } from './samples.fixture.js';
import { Transcripts } from './transcripts.js';

const PATH = `sessions/2027/01/04/rollout-${SESSION_ID}.jsonl`;
const transcripts = new Transcripts('sessions');
const newProfile = () => ({ harness: 'codex', label: 'work', folder: scratchFolder() }) as const;
const from = newProfile();
put(join(from.folder, PATH), 'newer');
put(join(from.folder, 'auth.json'), 'secret');

it('copies the one transcript to the same place, over an older copy', async () => {
  const to = newProfile();
  put(join(to.folder, PATH), 'older');

  expect(await transcripts.carry(SESSION_ID, from, to)).toBe(true);
  expect(readFileSync(join(to.folder, PATH), 'utf8')).toBe('newer');
  expect(readdirSync(to.folder)).toEqual(['sessions']);
});

it('has nothing to do where two profiles share their transcripts', async () => {
  const to = newProfile();
  symlinkSync(join(from.folder, 'sessions'), join(to.folder, 'sessions'));

  expect([await transcripts.carry(SESSION_ID, from, to), await transcripts.carry(SESSION_ID, from, from)]).toEqual([
    true,
    true,
  ]);
  expect(readFileSync(join(from.folder, PATH), 'utf8')).toBe('newer');
});

it('answers false for an unknown session, an id that is no UUID, another harness, or a failed copy', async () => {
  const blocked = newProfile();
  mkdirSync(join(blocked.folder, PATH), { recursive: true });

  expect(await transcripts.carry(SESSION_ID.replace('0a', 'ff'), from, newProfile())).toBe(false);
  expect(await transcripts.carry('1', from, newProfile())).toBe(false);
  expect(await transcripts.carry(SESSION_ID, from, { ...newProfile(), harness: 'claude' })).toBe(false);
  expect(await transcripts.carry(SESSION_ID, from, blocked)).toBe(false);
});
