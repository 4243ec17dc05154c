import { WakePusher } from './wake-pusher.js';

it('queues a wake for a thread, unless the thread is in a tool call, whose answer may carry it', async () => {
  let deliver;
  const queued = [];
  const pushMessage = async (_, thread, text) => (queued.push([thread, text]), null);
  const delivery = new WakePusher(
    { handle: (_, handler) => (deliver = handler) },
    { harnesses: { codex: { pushMessage } }, find: () => ({ profile: { harness: 'codex' } }) },
    { harnessOf: () => 'codex', threadOf: (sessionId) => `thread-${sessionId}` },
  );
  const call = new AbortController();
  delivery.deferDuringCall('a', call.signal);
  expect(await deliver({ sessionId: 'a', text: 'During.' })).toEqual({ failure: null, inCall: true });
  await deliver({ sessionId: 'b', text: 'Another.' });
  call.abort();
  await deliver({ sessionId: 'a', text: 'After.' });
  expect(queued).toEqual([
    ['thread-b', 'Leeway: Another.'],
    ['thread-a', 'Leeway: After.'],
  ]);
});
