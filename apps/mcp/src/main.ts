import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { Leads } from './lead.js';
import { createServer } from './server.js';
import type { Host } from './session.js';

/** Serves MCP on stdin and stdout, until the host closes them or asks to stop. */
export async function serveMcp(host: Host): Promise<void> {
  const leads = new Leads(host);
  const serving = serveStdio(() => createServer(leads));
  const announcing = setInterval(() => void leads.announce(), MINUTE_MS);
  void leads.announce();

  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  clearInterval(announcing);
  await Promise.all([serving.close(), leads.end()]);
}
