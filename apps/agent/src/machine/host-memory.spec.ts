import { jest } from '@jest/globals';

const bytes = (miB: number) => miB * 2 ** 20;

it('goes by the memory that is available, not by the little that is free', async () => {
  const mem = async () => ({ total: bytes(32_768), free: bytes(23), available: bytes(11_900) });
  jest.unstable_mockModule('systeminformation/linux/mem', () => ({ mem }));
  jest.unstable_mockModule('./mac-memory.js', () => ({ macMemory: mem }));
  const { HostSampler } = await import('./host-sampler.js');
  expect(await new HostSampler('/no-cgroup').read(0)).toMatchObject({ memoryMiB: 32_768, availableMiB: 11_900 });
});
