import { UserError } from '@leeway/home/user-error';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { generate } from 'selfsigned';
import { Unreachable } from './connection-errors.js';
import { HubClient } from './hub-client.js';
import { nodeTransport } from './node-transport.js';
import { HubRefusal } from './transport.js';

const servers: Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function listen(server, scheme = 'http') {
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

const answering = (status, type, body) => (_request, response) =>
  response.writeHead(status, { 'content-type': type }).end(body);
const failureAt = (address, patienceMs?) =>
  new HubClient(nodeTransport(address, patienceMs)).whoAmI().catch((error) => error);

it("passes on the hub's own sentence", async () => {
  const url = await listen(createServer(answering(409, 'application/problem+json', '{"detail":"It is held."}')));
  const error = await failureAt({ url });
  expect(error).toBeInstanceOf(HubRefusal);
  expect(error.message).toBe('It is held.');
});

it.each([
  [200, 'text/html', '<h1>Hello</h1>'],
  [404, 'application/json', '{"message":"no"}'],
  [302, 'text/plain', ''],
])('says that a %d of %s is not a hub', async (status, type, body) => {
  const error = await failureAt({ url: await listen(createServer(answering(status, type, body))) });
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain('is not a Leeway hub');
});

it("counts a closed port, silence, a cut answer and a proxy's 502 as worth another try", async () => {
  const closed = createServer();
  const closedUrl = await listen(closed);
  await once(closed.close(), 'close');
  const cut = createServer((_request, response) =>
    response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()),
  );
  const failures = [
    await failureAt({ url: closedUrl }),
    await failureAt({ url: await listen(createServer(() => undefined)) }, 50),
    await failureAt({ url: await listen(cut) }),
    await failureAt({ url: await listen(createServer(answering(502, 'text/html', 'Bad gateway'))) }),
  ];
  expect(failures.map((error) => error instanceof Unreachable)).toEqual([true, true, true, true]);
  expect(failures[0].message).toBe(`No hub is running at ${closedUrl}. Start it with leeway up.`);
  expect(failures[1].message).toContain('did not answer in time');
});

it('sends its token only to the pinned certificate, whatever name that carries', async () => {
  const [own, other] = await Promise.all(
    [1, 2].map(() => generate([{ name: 'commonName', value: 'elsewhere' }], { keyType: 'ec', algorithm: 'sha256' })),
  );
  const heard: unknown[] = [];
  const server = createTlsServer({ cert: own.cert, key: own.private }, (request, response) => {
    heard.push(request.headers.authorization);
    answering(200, 'application/json', '{"name":"me"}')(request, response);
  });
  const url = await listen(server, 'https');

  expect((await failureAt({ url, token: 'a', certificate: other.cert })).message).toContain(
    'does not show the certificate',
  );
  expect((await failureAt({ url, token: 'b' })).message).toContain('is not trusted');
  expect(await failureAt({ url, token: 'c', certificate: own.cert })).toEqual({ name: 'me' });
  expect(heard).toEqual(['Bearer c']);
});

it('refuses an address without a scheme', () => {
  expect(() => nodeTransport({ url: 'localhost:7433' })).toThrow("is not a hub's address");
});
