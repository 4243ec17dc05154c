import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { shellLine } from '@leeway/home/shell-line';

/** From the range that is kept for documentation, and seen by nothing outside the two namespaces. */
export const NEAR_ADDRESS = '192.0.2.1';
const FAR_ADDRESS = '192.0.2.2';

/** With no IPv6 address: one arrives seconds later, and Chromium then fails its requests for a changed network. */
const setUp = (device: string, address: string) => [
  `link set ${device} addrgenmode none`,
  `address add ${address}/30 dev ${device}`,
  `link set ${device} up`,
];

/** A second network namespace, joined to this one by a virtual cable. It lasts until it is closed, or this process ends. */
export async function secondNetwork() {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error('This suite makes network links, so it runs only in a namespace of its own: npm run test:remote');
  }
  const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo ready; exec cat']);
  await once(holder.stdout, 'data');
  const there = ['nsenter', `--net=/proc/${holder.pid}/ns/net`];
  const run = ([program, ...args]: string[]) =>
    execFileSync(program, args, { env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` } });
  const ip = (line: string) => ['ip', ...line.split(' ')];

  run(ip(`link add near type veth peer name far netns ${holder.pid}`));
  for (const line of setUp('near', NEAR_ADDRESS)) run(ip(line));
  for (const line of [...setUp('far', FAR_ADDRESS), 'link set lo up']) run([...there, ...ip(line)]);

  return {
    /** Writes a program into the folder that starts this one in the second namespace. */
    wrap(program: string, folder: string): string {
      const file = join(folder, 'far-browser');
      writeFileSync(file, `#!/bin/sh\nexec ${shellLine([...there, program])} "$@"\n`, { mode: 0o755 });
      return file;
    },
    close: () => holder.stdin.end(),
  };
}
