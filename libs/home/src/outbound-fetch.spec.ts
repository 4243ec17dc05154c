import { once } from 'node:events';
import { createServer } from 'node:http';
import undiciTimers from 'undici/lib/util/timers.js';
import { outboundFetch } from './outbound-fetch.js';

const seen = [];
const server = createServer();
const proxy = createServer((request, response) => response.end(`proxied ${request.url}`)).on(
  'connect',
  (request, socket) => {
    seen.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  },
);
const urlOf = (listener) => `http://127.0.0.1:${listener.address().port}`;

beforeAll(async () => {
  await Promise.all([server, proxy].map((each) => once(each.listen(0, '127.0.0.1'), 'listening')));
  Object.assign(process.env, { HTTPS_PROXY: urlOf(proxy), HTTP_PROXY: urlOf(proxy) });
});
afterAll(() => [server, proxy].forEach((each) => each.close().closeAllConnections()));

it('goes through the proxy', async () => {
  expect(await (await outboundFetch('http://model.invalid/v1', {})).text()).toBe('proxied http://model.invalid/v1');
  await expect(outboundFetch('https://model.invalid/v1', {})).rejects.toThrow();
  expect(seen).toEqual(['model.invalid:443']);
});

it('reaches this machine directly, and waits out an hour of silence before the headers and after them', async () => {
  const anHourPasses = async () => {
    for (let tick = 0; tick < 3; tick++) undiciTimers.tick(1200_000);
    await new Promise(setImmediate);
  };
  const answer = outboundFetch(urlOf(server), {});
  const [, response] = await once(server, 'request');
  await anHourPasses();
  response.write('slow ');
  const text = (await answer).text();
  await anHourPasses();
  response.end('answer');
  expect(await text).toBe('slow answer');
});
