import { type Command, InvalidArgumentError } from 'commander';
import type { HubOptions } from '../../../hub/src/main.js';
import { existingFolder } from '../folders.js';
import { collect } from '../options.js';

const DEFAULT_PORT = 7433;

export interface HubFlags extends Pick<HubOptions, 'host' | 'port' | 'tlsCert' | 'tlsKey' | 'plainHttp' | 'publicUrl'> {
  allowHost?: string[];
}

export interface AgentFlags {
  allow?: string[];
  allowCommands?: boolean;
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a whole number up to 65535, or 0 for any free port.');
}

export function addHubFlags(command: Command): Command {
  return command
    .option('--host <address>', 'listen here; off loopback it serves TLS', '127.0.0.1')
    .option('--port <number>', 'listen on this port', parsePort, DEFAULT_PORT)
    .option('--tls-cert <file>', 'serve this certificate, not its own')
    .option('--tls-key <file>', "that certificate's key")
    .option('--plain-http', 'serve no TLS, as behind a proxy that does')
    .option('--public-url <url>', 'where other machines reach it')
    .option('--allow-host <name>', 'also answer to this name (repeatable)', collect);
}

export function addAgentFlags(command: Command): Command {
  const collectFolder = (written: string, earlier?: string[]): string[] => collect(existingFolder(written), earlier);
  return command
    .option('--allow <folder>', 'run tasks in this folder, for now (repeatable)', collectFolder)
    .option('--allow-commands', 'run plain commands there too, for now');
}
