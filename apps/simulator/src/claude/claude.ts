import { interactive } from '../interactive.js';
import type { Invocation } from '../invocation.js';
import { authStatus, serveUsage } from './account.js';
import { question, run } from './run.js';

export function claude(invocation: Invocation): number | Promise<number> {
  if (invocation.has('--version')) {
    console.log('2.1.358 (Claude Code, simulated)');
    return 0;
  }
  if (invocation.has('--help')) {
    console.log('  --allow-account-switch');
    return 0;
  }
  if (invocation.args[0] === 'auth') return authStatus(invocation);
  if (!invocation.has('-p')) return interactive(invocation);
  if (invocation.has('--input-format')) return serveUsage(invocation);
  return invocation.has('--no-session-persistence') ? question(invocation) : run(invocation);
}
