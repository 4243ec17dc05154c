import { type Credentials, readCredentials, readLogin, readMachineLink } from '@leeway/home/credentials';
import { type HomePaths, homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import { HARNESSES } from '@leeway/protocol/harnesses';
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
  return known === stored[0] ? known : (loggedIn(paths, env) ?? terminalLead(paths));
}

/** Whether a model may have typed this command: in a task, or in a session of a harness. */
export function isRunByModel(env: NodeJS.ProcessEnv): boolean {
  const marks = Object.values(HARNESSES).flatMap(({ sessionVariables }) => sessionVariables);
  return ['LEEWAY_ATTEMPT_ID', 'LEEWAY_SESSION_ID', ...marks].some((name) => env[name]);
}

/** The login is the person's own, so a session or a task never acts with it. */
function loggedIn(paths: HomePaths, env: NodeJS.ProcessEnv): Credentials | null {
  const [link, login] = [readMachineLink(paths.link), isRunByModel(env) ? null : readLogin(paths.login)];
  return link && login?.machineId === link.machineId ? { ...link, token: login.token } : null;
}

/** On a machine that joined a hub, the person at the terminal is a lead until they log in. */
function terminalLead(paths: HomePaths): Promise<Credentials> {
  const name = `terminal on ${readMachineLink(paths.link)?.name ?? ''}`.slice(0, 100);
  return new LocalAgent(paths.agentSocket).openSession({ sessionId: 'terminal', name });
}
