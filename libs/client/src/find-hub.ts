import { type Credentials, readCredentials, readMachineLink } from '@leeway/home/credentials';
import { type HomePaths, homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import { LocalAgent } from './local-agent.js';
import { parseHubUrl } from './node-transport.js';

/** The hub that a client should ask, and as whom. */
export async function findHub(env: NodeJS.ProcessEnv): Promise<Credentials> {
  const paths = homePaths(env);
  const { LEEWAY_URL: url, LEEWAY_TOKEN: token } = env;
  const stored = [readCredentials(paths.localHub), readCredentials(paths.link)];
  const known = stored.find((hub) => hub && (!url || parseHubUrl(hub.url).href === parseHubUrl(url).href));

  if (token && known) return { ...known, token };
  if (token && url) return { url, token };
  // A stored token is never sent to an address that it was not stored with.
  if (url && !known) throw new UserError('LEEWAY_URL is set without LEEWAY_TOKEN. Make one with leeway tokens create.');
  if (!known) throw new UserError('No hub is set up here. Start one with leeway up, or look around with leeway demo.');

  const attemptId = env.LEEWAY_ATTEMPT_ID;
  if (attemptId)
    return new LocalAgent(paths.agentSocket).openSession({ sessionId: attemptId, name: 'task', attemptId });
  return known === stored[0] ? known : terminalLead(paths);
}

/** On a machine that joined a hub, the person at the terminal is a lead. */
function terminalLead(paths: HomePaths): Promise<Credentials> {
  const name = `terminal on ${readMachineLink(paths.link)?.name ?? ''}`.slice(0, 100);
  return new LocalAgent(paths.agentSocket).openSession({ sessionId: 'terminal', name });
}
