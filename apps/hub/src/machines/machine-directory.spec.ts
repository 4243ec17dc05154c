import { EventEmitter } from 'node:events';
import { setImmediate as settled } from 'node:timers/promises';
import { Clock } from '../platform/clock.js';
import { Signals } from '../platform/signals.js';
import { MachineDirectory } from './machine-directory.js';

const ROW = { id: 'm', name: 'laptop', draining: false, revokedAt: null, hidden: false, info: null, offer: null };

/** A directory whose reads of the database are answered when the test says. */
function slowlyRead() {
  const reads = [];
  const database = { machine: { findMany: () => new Promise((answer) => reads.push(answer)) } };
  const peers = { hubId: 'hub', events: new EventEmitter(), send() {} };
  const directory = new MachineDirectory(database, new Clock(), new Signals(peers), { tellAll() {} }, peers);
  const step = (act) => (act(), settled());
  return {
    directory,
    missSignals: () => step(() => peers.events.emit('missed')),
    hearPatch: (patch) => step(() => peers.events.emit('message', 'machine.patched', { id: 'm', patch })),
    answerLatestRead: (row) => step(() => reads.pop()([row])),
  };
}

it.each([
  ['knew', true],
  ['did not know', false],
])('keeps news of a machine that it %s, heard while an older row was being read', async (_, isKnown) => {
  const { directory, missSignals, hearPatch, answerLatestRead } = slowlyRead();
  if (isKnown) await missSignals().then(() => answerLatestRead(ROW));
  await missSignals();
  await hearPatch({ offer: { folders: ['/shop'] } });
  await hearPatch({ draining: true });
  await answerLatestRead({ ...ROW, name: 'renamed' });
  expect(directory.get('m')).toMatchObject({ name: 'renamed', offer: { folders: ['/shop'] }, draining: true });
});

it('reads again only when the read before has ended, so that the older never comes last', async () => {
  const { directory, missSignals, answerLatestRead } = slowlyRead();
  await missSignals();
  await missSignals();
  await answerLatestRead(ROW);
  const reading = directory.ensureKnown('other');
  await answerLatestRead({ ...ROW, draining: true });
  await answerLatestRead({ ...ROW, id: 'other' });
  await reading;
  expect(directory.all()).toMatchObject([{ id: 'm', draining: true }, { id: 'other' }]);
});
