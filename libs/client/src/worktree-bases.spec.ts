import { randomBytes } from 'node:crypto';
import { shortId } from '@leeway/git';
import { GIT_ENV, ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import { LIMITS } from '@leeway/protocol';
import { WorktreeBases } from './worktree-bases.js';

let origin;
beforeAll(() => {
  origin = ScratchRepository.create();
  origin.commit({ second: '' });
});

/** There is no hub, so an upload would throw. */
async function submitFrom({ folder }) {
  const bases = new WorktreeBases({ hub: null, env: GIT_ENV, folder, trust: 'task' });
  const { base } = await bases.add({ worktree: true, cwd: folder });
  return { base, remarks: [...bases.remarks] };
}

it('has nothing to say of a whole clone', async () => {
  expect(await submitFrom(origin.clone())).toEqual({ base: { commit: origin.head }, remarks: [] });
});

it('says that a clone is shallow', async () => {
  expect(await submitFrom(origin.clone(undefined, '--depth=1'))).toEqual({
    base: { commit: origin.head },
    remarks: ['This is a shallow clone, so a machine that lacks older commits gets them from its own remote.'],
  });
});

it('names a base that is too large to send, and says where it can run', async () => {
  const clone = origin.clone();
  // Random bytes do not shrink, and trying would take seconds.
  clone.git('config', 'core.compression', '0');
  const commit = clone.commit({ large: randomBytes(LIMITS.bundleBytes) });
  expect(await submitFrom(clone)).toEqual({
    base: { commit },
    remarks: [
      `What no remote has passes the limit of 64 MiB, so only a machine that has ${shortId(commit)} can run it.`,
    ],
  });
});
