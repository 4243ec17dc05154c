import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { ManualClock } from '../platform/manual-clock.fixture.js';
import { Sessions } from './sessions.js';

function agent() {
  const clock = new ManualClock(0);
  const asked = [];
  const uplink = {
    link: { url: 'http://127.0.0.1:1' },
    down: false,
    onConnect: () => undefined,
    inBackground: (_, work) => work.catch(() => undefined),
    async ask(name, { sessionId }) {
      if (uplink.down) throw new Error('The hub is away');
      asked.push(name);
      return { id: `lead-${sessionId}`, token: 'made-up' };
    },
  };
  return { clock, asked, uplink, sessions: new Sessions(uplink, {}, { env: {} }, clock) };
}

it('renews a session while its process lives, and then ends it', async () => {
  const { clock, asked, sessions } = agent();
  const child = spawn('cat');
  const session = { sessionId: 's', name: 'lead', pid: child.pid };
  await sessions.open(session);
  await sessions.open(session);
  await clock.advance(11 * MINUTE_MS);
  expect(asked).toEqual(['session.open', 'session.open']);

  child.stdin.end();
  await once(child, 'exit');
  await clock.advance(30 * MINUTE_MS);
  expect(asked.slice(2)).toEqual(['session.end']);
});

it('tells the hub at once of a narrower permission, and does not remember a failure', async () => {
  const { asked, uplink, sessions } = agent();
  const session = { sessionId: 's', name: 'lead' };
  await sessions.open(session);
  uplink.down = true;
  await expect(sessions.open({ ...session, permission: 'read-only' })).rejects.toThrow('away');
  uplink.down = false;
  expect(await sessions.open(session)).toMatchObject({ leadId: 'lead-s' });
  expect(asked).toHaveLength(2);
});
