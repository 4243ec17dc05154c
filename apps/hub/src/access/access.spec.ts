import { jest } from '@jest/globals';
import { Database } from '@leeway/database';
import { DAY_MS, LIMITS, MINUTE_MS } from '@leeway/protocol';
import { ModulesContainer } from '@nestjs/core';
import { once } from 'node:events';
import { get, request } from 'node:http';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { workshop } from '../tasks/scripted-agent.fixture.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';

const OPEN_ROUTES = ['GET /healthz', 'GET /readyz', 'POST /v1/machines', 'POST /v1/sign-ins'];

let hub;
let tokens;
beforeAll(async () => {
  hub = await startTestHub();
  tokens = {
    owner: hub.ownerToken,
    reader: (await hub.owner.createToken({ kind: 'reader', name: 'dashboard' })).token,
    lead: (await hub.owner.createLead({ name: 'lead' })).token,
    machine: (await hub.link('laptop')).token,
  };
});
afterAll(() => hub.stop());

/** From Fastify's own router, so a route that the OpenAPI document leaves out is still walked. */
function registeredRoutes() {
  const parents = [];
  return hub.app
    .getHttpAdapter()
    .getInstance()
    .printRoutes({ commonPrefix: false })
    .split('\n')
    .flatMap((line) => {
      const [, indent, part, methods] = /^([│ ]*)[├└]── (\S+)(?: \((.*)\))?/.exec(line) ?? [];
      if (!part) return [];
      parents.splice(indent.length / 4, Infinity, part);
      return (methods?.split(', ') ?? []).map((method) => `${method} ${parents.join('')}`);
    })
    .filter((route) => !route.startsWith('HEAD') && !/^GET \/?\*$/.test(route));
}

async function statusOf(route, token) {
  const [method, path] = route.split(' ');
  return (await hub.request(method, path.replace(/:\w+/g, 'nothing'), { token })).status;
}

describe('every route', () => {
  it('but four is closed to no token and to a wrong one', async () => {
    const routes = registeredRoutes();
    expect(routes).toEqual(
      expect.arrayContaining([...OPEN_ROUTES, 'GET /v1/worker-accounts', 'DELETE /v1/tokens/:id']),
    );
    for (const route of routes.filter((each) => !OPEN_ROUTES.includes(each))) {
      expect([route, await statusOf(route, null), await statusOf(route, 'lw_wrong')]).toEqual([route, 401, 401]);
    }
  });

  it('is closed to each kind of token that its documentation does not name', async () => {
    const { paths } = (await hub.request('GET', '/v1/openapi.json')).body;
    for (const route of registeredRoutes().filter((each) => !OPEN_ROUTES.includes(each))) {
      const [method, path] = route.split(' ');
      const allowed = paths[path.replace(/:(\w+)/g, '{$1}')][method.toLowerCase()]['x-tokens'];
      for (const kind of Object.keys(tokens).filter((each) => !allowed.includes(each))) {
        expect([route, kind, await statusOf(route, tokens[kind])]).toEqual([route, kind, 403]);
      }
    }
  });

  it('lets a machine only speak for itself and carry bundles, and a reader only read', async () => {
    const openTo = async (kind) => {
      const routes = registeredRoutes().filter((route) => !OPEN_ROUTES.includes(route));
      const statuses = await Promise.all(routes.map((route) => statusOf(route, tokens[kind])));
      return routes.filter((_, index) => statuses[index] !== 403).sort();
    };
    expect(await openTo('machine')).toEqual([
      'GET /v1/artifacts/:id',
      'GET /v1/me',
      'PATCH /v1/machines/:id',
      'POST /v1/logins',
      'POST /v1/reports',
      'PUT /v1/artifacts/:id',
    ]);
    expect(
      (await openTo('reader')).filter((route) => !route.startsWith('GET') || /tokens|backup|webhooks/.test(route)),
    ).toEqual([]);
  });
});

describe('every socket event', () => {
  it('is handled only in the namespace that takes a machine token', () => {
    const gateways = [...hub.get(ModulesContainer).values()]
      .flatMap((module) => [...module.providers.values()])
      .map(({ metatype }) => metatype)
      .filter((type) => type && Reflect.getMetadata('websockets:is_gateway', type));
    const handled = gateways.flatMap((gateway) =>
      Object.values(Object.getOwnPropertyDescriptors(gateway.prototype))
        .map(({ value }) => typeof value === 'function' && Reflect.getMetadata('message', value))
        .filter(Boolean)
        .map((event) => `${Reflect.getMetadata('websockets:gateway_options', gateway).namespace} ${event}`),
    );
    expect(handled).toContain('/agents report');
    expect(handled.filter((event) => !event.startsWith('/agents '))).toEqual([]);
  });

  it.each([
    ['/agents', undefined, 'unauthorized'],
    ['/agents', 'owner', 'forbidden'],
    ['/agents', 'lead', 'forbidden'],
    ['/agents', 'reader', 'forbidden'],
    ['/events', undefined, 'unauthorized'],
    ['/events', 'machine', 'forbidden'],
  ])('in %s is out of reach for a token of kind %s', async (namespace, kind, code) => {
    await expect(hub.connect(namespace, { token: tokens[kind] })).rejects.toMatchObject({ data: { code } });
  });

  it('is out of reach through any other namespace or transport', async () => {
    const auth = { token: tokens.owner };
    await expect(hub.connect('/', auth)).rejects.toThrow('/events or /agents');
    await expect(hub.connect('/other', auth)).rejects.toThrow('Invalid namespace');
    await expect(hub.connect('/events', auth, { transports: ['polling'] })).rejects.toThrow('xhr poll error');
  });
});

describe('Host and Origin', () => {
  const status = (headers) =>
    new Promise((resolve) => get(`${hub.url}/healthz`, { headers }, (answer) => resolve(answer.resume().statusCode)));
  const socket = (extraHeaders) => hub.connect('/events', { token: tokens.owner }, { extraHeaders });

  it.each([
    { host: 'rebound.example.test' },
    { origin: 'https://other.example.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('%j is refused, on the socket too', async (headers) => {
    expect(await status(headers)).toBe(403);
    await expect(socket(headers)).rejects.toThrow('websocket error');
  });

  it("the hub's own page and a tunnel's port are taken", async () => {
    expect(await status({ host: 'localhost:9000', origin: 'http://localhost:9000' })).toBe(200);
    expect((await socket({ origin: hub.url })).socket.connected).toBe(true);
  });
});

describe('tokens', () => {
  it('stop working, and lose their sockets, when revoked', async () => {
    const { id, token } = await hub.owner.createToken({ kind: 'reader', name: 'short-lived' });
    const { socket } = await hub.subscribe(token);
    await hub.owner.revokeToken(id);
    expect((await hub.request('GET', '/v1/me', { token })).status).toBe(401);
    await eventually(() => expect(socket.connected).toBe(false));
  });

  it('come from a sign-in key once, and expire', async () => {
    const { key } = await hub.owner.createSignInKey();
    const { token } = await hub.client().signIn(key);
    await expect(hub.client().signIn(key)).rejects.toMatchObject({ problem: { code: 'invalid_key' } });
    expect(await hub.client(token).whoAmI()).toMatchObject({ kind: 'owner' });
    hub.clock.advance(30 * DAY_MS);
    await expect(hub.client(token).whoAmI()).rejects.toThrow('expired');
  });

  it('cannot be guessed at speed, and guessing locks out no token in use', async () => {
    hub.clock.advance(MINUTE_MS);
    const guess = async (number) => (await hub.request('GET', '/v1/me', { token: `guess-${number}` })).status;
    for (let number = 0; number < LIMITS.failedSignInsPerMinute; number++) expect(await guess(number)).toBe(401);
    expect(await guess('one-more')).toBe(429);
    expect(await hub.owner.whoAmI()).toMatchObject({ kind: 'owner' });
    hub.clock.advance(MINUTE_MS);
    expect(await guess('one-more')).toBe(401);
  });

  it('appear in neither the stored data nor the log', async () => {
    const { token } = (
      await hub.request('POST', '/v1/tokens', {
        body: { kind: 'reader', name: 'kept' },
        headers: { 'idempotency-key': 'kept' },
      })
    ).body;
    const backup = await fetch(`${hub.url}/v1/backup`, { headers: { authorization: `Bearer ${tokens.owner}` } });
    const stored = await new Response(backup.body.pipeThrough(new DecompressionStream('gzip'))).text();
    expect(stored).toContain('dashboard');
    for (const secret of [token, ...Object.values(tokens)])
      expect(stored + JSON.stringify(hub.logs)).not.toContain(secret);
  });
});

describe('an Idempotency-Key', () => {
  const create = (key, name, token) =>
    hub.request('POST', '/v1/tokens', { token, body: { kind: 'owner', name }, headers: { 'idempotency-key': key } });
  const countOf = async (name) => (await hub.owner.tokens()).tokens.filter((token) => token.name === name).length;

  let shop;
  beforeAll(async () => {
    shop = workshop(hub);
    await shop.machine('busy', { accounts: { work: 1 } });
  });

  it.each([
    ['tokens', 'token', () => ({ kind: 'reader', name: 'raced' })],
    ['leads', 'lead', () => ({ name: 'raced' })],
    ['webhooks', 'webhook', () => ({ url: `${hub.url}/nowhere`, kinds: ['task-swelled'] })],
    ['machines', 'machine', async () => ({ key: (await hub.owner.createJoinKey()).key, name: 'raced' })],
    ['sign-ins', 'token', async () => ({ key: (await hub.owner.createSignInKey()).key })],
    ['hires', 'seat', () => ({})],
    ['tasks', 'task', () => ({ cwd: shop.cwd, command: ['true'] })],
    ['batches', 'task', () => ({ parts: [{ cwd: shop.cwd, command: ['true'] }] })],
  ])('makes one of /v1/%s for requests that race, and gives each the answer', async (route, table, bodyOf) => {
    const rows = () => hub.get(Database)[table].count();
    const [before, body] = [await rows(), await bodyOf()];
    const send = () => hub.request('POST', `/v1/${route}`, { body, headers: { 'idempotency-key': route } });
    const answers = await Promise.all([send(), send(), send(), send()]);
    for (const answer of answers) expect(answer).toMatchObject({ status: 201, body: answers[0].body });
    expect(await rows()).toBe(before + 1);
  });

  it('has its answer from the moment that the work is committed', async () => {
    const body = { cwd: shop.cwd, command: ['true'], title: 'cut off' };
    const send = () => hub.request('POST', '/v1/tasks', { body, headers: { 'idempotency-key': 'cut-off' } });
    // The first request commits and gets no further, as in a hub that is killed.
    const desk = hub.get(Lifecycle);
    const change = desk.change.bind(desk);
    let goOn;
    const committed = new Promise((resolve) => {
      const spy = jest.spyOn(desk, 'change').mockImplementation(async (work) => {
        const answer = await change(work);
        if (answer?.title !== body.title) return answer;
        spy.mockRestore();
        resolve(answer);
        return new Promise((answered) => (goOn = () => answered(answer)));
      });
    });
    const first = send();
    const { id } = await committed;
    expect(await send()).toMatchObject({ status: 201, body: { id } });
    goOn();
    await first;
  });

  it('repeats the first answer, also after a restart', async () => {
    const first = await create('again', 'once');
    await hub.restart();
    expect(await create('again', 'once')).toMatchObject({ status: 201, body: first.body });
    expect(await countOf('once')).toBe(1);
  });

  it('does not mind how deep a bad body is nested', async () => {
    const body = `{"role": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    const answer = await hub.request('POST', '/v1/hires', { body, headers: { 'idempotency-key': 'deep' } });
    expect(answer).toMatchObject({ status: 400, body: { errors: [{ field: 'role' }] } });
  });

  it("is refused with another body, is free after a refusal, and is each caller's own", async () => {
    expect((await create('mine', '')).status).toBe(400);
    const { body } = await create('mine', 'first');
    expect((await create('mine', 'second')).body.code).toBe('idempotency_key_reused');
    expect((await create('mine', 'second', body.token)).status).toBe(201);
  });
});

it('stops though a client has sent only half its request', async () => {
  const headers = { 'content-type': 'application/json', 'content-length': 100, expect: '100-continue' };
  const stalled = request(`${hub.url}/v1/machines`, { method: 'POST', headers });
  const cutOff = once(stalled, 'error');
  await once(stalled, 'continue');
  await hub.restart();
  expect(await cutOff).toMatchObject([{ code: 'ECONNRESET' }]);
});
