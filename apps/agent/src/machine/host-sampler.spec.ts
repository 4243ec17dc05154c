import { mkdirSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { HostSampler } from './host-sampler.js';

const bytes = (miB: number) => miB * 2 ** 20;
const HOST = { processors: 32, load: 3, memoryMiB: 65_536, availableMiB: 40_000 };
const pressure = (percent: number) => `some avg10=50.00 avg60=0.00\nfull avg10=${percent} avg60=0.00\n`;

function machine(files: Record<string, string | number>, host = HOST) {
  const root = scratchFolder();
  const write = (path: string, content: string | number) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${content}\n`);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  return { sampler: new HostSampler(root, async () => host), write };
}

const version2 = (group: string) => ({
  'proc/self/cgroup': `0::${group}`,
  'proc/self/mountinfo': '30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate',
  'proc/pressure/memory': pressure(7.5),
});

it('takes the host’s figures where there is no cgroup, as on macOS, or no limit', async () => {
  expect(await machine({}).sampler.read(0)).toEqual({ ...HOST, stallPercent: 0 });
  const unlimited = machine({
    ...version2('/'),
    'sys/fs/cgroup/memory.max': 'max',
    'sys/fs/cgroup/cpu.max': 'max 100000',
  });
  expect(await unlimited.sampler.read(0)).toEqual({ ...HOST, stallPercent: 7.5 });
});

it('makes a 2 GB machine of a version 2 container on a busy 64 GB host', async () => {
  const { sampler, write } = machine({
    ...version2('/'),
    'sys/fs/cgroup/memory.max': bytes(2048),
    'sys/fs/cgroup/memory.high': 'max',
    'sys/fs/cgroup/memory.current': bytes(2000),
    'sys/fs/cgroup/memory.stat': `anon 1\ninactive_file ${bytes(1000)}\nactive_file ${bytes(500)}`,
    'sys/fs/cgroup/memory.pressure': pressure(0.25),
    'sys/fs/cgroup/cpu.max': '150000 100000',
    'sys/fs/cgroup/cpu.stat': 'usage_usec 9000000',
  });
  expect(await sampler.read(0)).toEqual({
    processors: 1.5,
    load: 0,
    memoryMiB: 2048,
    availableMiB: 1548,
    stallPercent: 0.25,
  });
  write('sys/fs/cgroup/cpu.stat', 'usage_usec 12750000');
  expect((await sampler.read(5000)).load).toBe(0.5);
  expect((await sampler.read(65_000)).load).toBeCloseTo(0.5 / Math.E);
});

it('finds a limit on a group above its own, and never offers more than the host has', async () => {
  const files = {
    ...version2('/work.slice/leeway.service'),
    'sys/fs/cgroup/work.slice/leeway.service/memory.max': 'max',
    'sys/fs/cgroup/work.slice/memory.high': bytes(4096),
    'sys/fs/cgroup/work.slice/memory.current': bytes(96),
  };
  expect(await machine(files).sampler.read(0)).toMatchObject({ memoryMiB: 4096, availableMiB: 4000 });
  expect(await machine(files, { ...HOST, availableMiB: 700 }).sampler.read(0)).toMatchObject({ availableMiB: 700 });
});

it('reads a version 1 container, whose own group is mounted as the top', async () => {
  const { sampler, write } = machine({
    'proc/self/cgroup': '5:cpuset:/docker/abc\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/docker/abc',
    'proc/self/mountinfo': ['cpuset', 'memory', 'cpu,cpuacct']
      .map((name) => `40 36 0:36 /docker/abc /sys/fs/cgroup/${name} ro - cgroup cgroup rw,${name}`)
      .join('\n'),
    'sys/fs/cgroup/memory/memory.limit_in_bytes': bytes(2048),
    'sys/fs/cgroup/memory/memory.usage_in_bytes': bytes(1024),
    'sys/fs/cgroup/memory/memory.stat': `inactive_file 1\ntotal_inactive_file ${bytes(512)}`,
    'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': 200_000,
    'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': 100_000,
    'sys/fs/cgroup/cpu,cpuacct/cpuacct.usage': 0,
  });
  expect(await sampler.read(0)).toMatchObject({ processors: 2, memoryMiB: 2048, availableMiB: 1536 });
  write('sys/fs/cgroup/cpu,cpuacct/cpuacct.usage', 8e9);
  expect((await sampler.read(5000)).load).toBe(0.8);

  write('sys/fs/cgroup/memory/memory.limit_in_bytes', '9223372036854771712');
  write('sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us', -1);
  expect(await sampler.read(10_000)).toMatchObject(HOST);
});

it('reads the real machine', async () => {
  const { processors, memoryMiB, availableMiB } = await new HostSampler().read(0);
  expect(processors).toBeGreaterThan(0);
  expect(availableMiB).toBeGreaterThan(0);
  expect(availableMiB).toBeLessThan(memoryMiB);
  expect(bytes(memoryMiB)).toBeLessThanOrEqual(totalmem());
});
