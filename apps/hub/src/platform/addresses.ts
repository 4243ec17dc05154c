import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import type { HubConfig } from './hub-config.js';

export const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const EVERY_ADDRESS = ['0.0.0.0', '::'];

export function isLoopback(host: string): boolean {
  return LOOPBACK_NAMES.includes(urlHost(host)) || /^127(\.\d+){3}$/.test(host);
}

/** As it is written in a URL or a Host header. */
export function urlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

/** What other machines may call this one: its IPv4 addresses first. */
export function ownNames(): string[] {
  const addresses = Object.values(networkInterfaces())
    .flatMap((entries = []) => entries)
    .filter(({ internal }) => !internal)
    .sort((one, other) => one.family.localeCompare(other.family));
  const name = hostname().toLowerCase();
  return [...addresses.map(({ address }) => urlHost(address)), name, `${name}.local`];
}

export function urlForThisMachine({ scheme, host }: HubConfig, port: number): string {
  return `${scheme}://${EVERY_ADDRESS.includes(host) ? '127.0.0.1' : urlHost(host)}:${port}`;
}

export function urlForOthers({ scheme, host, publicUrl }: HubConfig, port: number): string {
  return publicUrl ?? `${scheme}://${EVERY_ADDRESS.includes(host) ? (ownNames()[0] ?? '') : urlHost(host)}:${port}`;
}
