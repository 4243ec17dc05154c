import { randomUUID } from 'node:crypto';
import { interactive } from '../interactive.js';
import type { Invocation } from '../invocation.js';
import { appServer } from './app-server.js';
import { exec } from './exec.js';

export function codex(invocation: Invocation): number | Promise<number> {
  if (invocation.has('--version')) {
    console.log('codex-cli 0.177.3 (simulated)');
    return 0;
  }
  if (invocation.has('app-server')) return appServer(invocation);
  if (invocation.has('exec')) return exec(invocation);
  if (!invocation.has('queue')) return interactive(invocation);
  invocation.record('queue', invocation.value('--message') ?? '');
  console.log(`Queued message ${randomUUID()} for thread ${invocation.value('--thread') ?? ''}.`);
  return 0;
}
