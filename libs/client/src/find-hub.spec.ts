import { homePaths } from '@leeway/home/paths';
import { writePrivateJson } from '@leeway/home/private-file';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { scratchFolder } from '../../../test/support/scratch.js';
import { findHub } from './find-hub.js';

const owner = { url: 'https://hub.test:7433', token: 'owner', certificate: 'PEM' };
const link = { ...owner, token: 'machine', machineId: 'm', name: 'laptop' };

async function home(files) {
  const env = { LEEWAY_HOME: scratchFolder() };
  for (const [name, value] of Object.entries(files)) await writePrivateJson(homePaths(env)[name], value);
  return env;
}

/** Its agent grants a token that names the session asked for. */
async function findWithAgent(env) {
  const agent = createServer(async (request, response) =>
    response.end(JSON.stringify({ token: `lead of ${((await json(request)) as { sessionId: string }).sessionId}` })),
  );
  await once(agent.listen(homePaths(env).agentSocket), 'listening');
  return findHub(env).finally(() => agent.close());
}

it("is the owner on the hub's own machine", async () => {
  expect(await findHub(await home({ localHub: owner, link }))).toEqual(owner);
});

it("is the task's lead inside a task, even there", async () => {
  const env = { ...(await home({ localHub: owner, link })), LEEWAY_ATTEMPT_ID: 'a1' };
  expect(await findWithAgent(env)).toEqual({ token: 'lead of a1' });
});

it('is a lead on a joined machine, never the machine itself', async () => {
  expect(await findWithAgent(await home({ link }))).toEqual({ token: 'lead of terminal' });
});

it('prefers the environment, and keeps the certificate that it has for that address', async () => {
  const env = { ...(await home({ localHub: owner })), LEEWAY_TOKEN: 'mine' };
  expect(await findHub(env)).toEqual({ ...owner, token: 'mine' });
  expect(await findHub({ ...env, LEEWAY_URL: `${owner.url}/` })).toEqual({ ...owner, token: 'mine' });
  expect(await findHub({ ...env, LEEWAY_URL: 'https://other.test' })).toEqual({
    url: 'https://other.test',
    token: 'mine',
  });
});

it('sends a stored token to no other address', async () => {
  const env = { ...(await home({ localHub: owner })), LEEWAY_URL: 'https://other.test' };
  await expect(findHub(env)).rejects.toThrow('LEEWAY_URL is set without LEEWAY_TOKEN');
});
