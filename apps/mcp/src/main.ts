import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { McpHost } from '@leeway/harness';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { Leads } from './lead.js';
import { createServer } from './server.js';

/** The owner's session waits for this server to exit. The agent ends an unreported session by itself. */
const FAREWELL_MS = 300;

/** Serves MCP on stdin and stdout, until the host closes them or asks to stop. */
export async function serveMcp(host: McpHost): Promise<void> {
  const leads = new Leads(host);
  const serving = serveStdio(() => createServer(leads, host));
  const announcing = setInterval(() => void leads.announce(), MINUTE_MS);
  void leads.announce();

  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  clearInterval(announcing);
  await Promise.race([Promise.all([serving.close(), leads.end()]), sleep(FAREWELL_MS)]);
  process.exit();
}
