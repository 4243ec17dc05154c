import { existsSync, readFileSync } from 'node:fs';
import { UserError } from './user-error.js';

/** A hub's address and a token for it, as kept in `hub.json` and `link.json`. */
export interface Credentials {
  url: string;
  token: string;
  /** The hub's own certificate in PEM. When set, it is the only one trusted. */
  certificate?: string;
}

export interface MachineLink extends Credentials {
  machineId: string;
  name: string;
}

export interface Login extends Credentials {
  tokenId: string;
  /** It lapses when this machine is linked anew. */
  machineId: string;
}

export function readLogin(file: string): Login | null {
  return readCredentials(file) as Login | null;
}

export function readCredentials(file: string): Credentials | null {
  if (!existsSync(file)) return null;
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Credentials;
  } catch (cause) {
    throw new UserError(`${file} cannot be read. Delete it, then run leeway up or leeway join again.`, { cause });
  }
}

export function readMachineLink(file: string): MachineLink | null {
  return readCredentials(file) as MachineLink | null;
}
