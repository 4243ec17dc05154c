import { HubClient } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { homePaths } from '@leeway/home/paths';
import { DEFAULT_SETTINGS, LIMITS } from '@leeway/protocol';
import { hash, X509Certificate } from 'node:crypto';
import { statSync } from 'node:fs';
import { eventually } from '../../../../test/support/eventually.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { startTestHub } from '../hub.fixture.js';
import { startHub } from '../main.js';
import { Subscribers } from '../sockets/subscribers.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const startAnother = (options) =>
  startHub({ ...hub.options, env: {}, paths: homePaths({ LEEWAY_HOME: scratchFolder() }), ...options });

describe('starting', () => {
  it('refuses a second hub on one home', async () => {
    await expect(startHub(hub.options)).rejects.toThrow(`A hub is already running on ${hub.options.paths.root}`);
  });

  it('names a port in use, with the fix', async () => {
    const port = Number(new URL(hub.url).port);
    await expect(startAnother({ port })).rejects.toThrow(
      `Port ${port} is in use: stop what has it, or pass another --port.`,
    );
  });

  it.each([
    [{ env: { LEEWAY_DATABASE_URL: 'postgres://127.0.0.1:1/x' } }, 'Set both'],
    [{ env: { LEEWAY_OWNER_TOKEN: 'short' }, host: '0.0.0.0' }, '16 characters'],
    [{ tlsCert: 'cert.pem' }, 'together'],
    [{ publicUrl: 'leeway.example.test' }, '--public-url'],
  ])('refuses %j', async (options, words) => {
    await expect(startAnother(options)).rejects.toThrow(words);
  });

  it("keeps the owner's token where only the owner reads it", () => {
    expect(statSync(hub.options.paths.localHub).mode & 0o777).toBe(0o600);
  });

  it('takes LEEWAY_OWNER_TOKEN, and retires it when it changes', async () => {
    for (const token of ['first-chosen-token', 'second-chosen-token']) {
      hub.options.env.LEEWAY_OWNER_TOKEN = token;
      await hub.restart();
      expect(await hub.client(token).whoAmI()).toMatchObject({ kind: 'owner' });
    }
    await expect(hub.client('first-chosen-token').whoAmI()).rejects.toThrow('does not know that token');
  });

  it('serves TLS off loopback, with its fingerprint in the join key', async () => {
    const exposed = await startAnother({ host: '0.0.0.0' });
    try {
      const { key, loopbackOnly } = await new HubClient(nodeTransport(exposed.credentials)).createJoinKey();
      expect(exposed.url).toMatch(/^https:\/\/127\.0\.0\.1:/);
      expect(loopbackOnly).toBe(false);
      expect(key.split('.')[1]).toBe(
        hash('sha256', new X509Certificate(exposed.credentials.certificate).raw, 'base64url'),
      );
    } finally {
      await exposed.stop();
    }
  });
});

describe('bad input', () => {
  it.each([
    ['a wrong type', { body: { usage: { runOutWarningHours: 'soon' } } }, 400, 'usage.runOutWarningHours'],
    ['a mistyped key', { body: { usage: { runOutWarningHour: 1 } } }, 400, 'runOutWarningHour'],
    ['a NUL in a name', { body: { roles: { 'a\0b': {} } } }, 400, 'roles'],
    ['a list', { body: [] }, 400, 'body'],
    ['broken JSON', { body: '{"usage":' }, 400, 'JSON'],
    ['deep nesting', { body: `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}` }, 400, 'deep'],
    [
      'a form',
      { body: 'a=1', headers: { 'content-type': 'application/x-www-form-urlencoded' } },
      415,
      'application/json',
    ],
    ['a body past the limit', { body: { filler: 'x'.repeat(LIMITS.bodyBytes) } }, 413, `${LIMITS.bodyBytes} bytes`],
  ])('%s is refused by name, and changes nothing', async (_, request, status, words) => {
    const answer = await hub.request('PATCH', '/v1/settings', request);
    expect(answer.headers.get('content-type')).toContain('application/problem+json');
    expect(answer).toMatchObject({ status, body: { status, detail: expect.stringContaining(words) } });
    expect(await hub.owner.settings()).toEqual(DEFAULT_SETTINGS);
  });

  it.each([
    ['/v1/nothing', 404],
    ['/v1/tokens?limit=100000', 400],
    ['/v1/tasks/%zz', 400],
    ['/missing.js', 404],
  ])('GET %s is a %i problem', async (path, status) => {
    expect(await hub.request('GET', path)).toMatchObject({ status, body: { status } });
  });
});

describe('settings', () => {
  it('merge a patch, keep it through a restart, and go back to a default on null', async () => {
    await Promise.all([
      hub.owner.changeSettings({ usage: { runOutWarningHours: 48 } }),
      hub.owner.changeSettings({ planWeights: { codex: { promax: 25 } }, roles: { reviewer: { harness: 'codex' } } }),
    ]);
    await hub.restart();
    expect(await hub.owner.settings()).toMatchObject({
      usage: { runOutWarningHours: 48, minimumPercentUsed: 0 },
      planWeights: { codex: { plus: 1, promax: 25 } },
      roles: { reviewer: { harness: 'codex' } },
    });
    expect(await hub.owner.changeSettings({ usage: null, planWeights: null, roles: { reviewer: null } })).toEqual(
      DEFAULT_SETTINGS,
    );
  });
});

it('cuts off a subscriber that stops reading, and keeps the one that reads', async () => {
  const [stalled, reading] = [await hub.subscribe(), await hub.subscribe()];
  stalled.socket.io.engine.transport.ws.pause();
  const subscribers = hub.get(Subscribers);
  const id = 'x'.repeat(LIMITS.unsentEventBytes / 8);
  for (let sent = 1; sent <= 64; sent++) {
    subscribers.tellAll('round.finished', { id });
    await eventually(() =>
      expect(reading.events('round.finished').filter((round) => round.id === id)).toHaveLength(sent),
    );
  }
  expect([...subscribers.namespace.sockets.keys()]).toEqual([reading.socket.id]);
});

it('serves the console under a strict policy, at every page of it', async () => {
  const page = await hub.request('GET', '/accounts', { token: null });
  expect(page.body).toContain('<!doctype html>');
  expect(page.headers.get('content-security-policy')).toContain("script-src 'self';");
});
