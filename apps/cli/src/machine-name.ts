import { readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import { hostname } from 'node:os';

/** What the hub calls this machine, or would. */
export function machineName(): string {
  return readMachineLink(homePaths(process.env).link)?.name ?? hostname().replace(/\..*/, '');
}
