import { waitingLine } from './waiting-line.js';

const now = Date.parse('2027-01-04T09:00:00Z');
const inSeconds = (seconds) => new Date(now + seconds * 1000).toISOString();

it.each([
  [{}, 'Waits'],
  [{ retryAt: inSeconds(19.2) }, 'Waits · trying again in 20s'],
  [{ retryAt: inSeconds(-1) }, 'Waits · trying again now'],
  [{ retryAt: inSeconds(5 * 3600), expectedAt: inSeconds(60) }, 'Waits · trying again in 5 h'],
  [{ expectedAt: inSeconds(170) }, 'Waits · likely in about 3 min'],
  [{ expectedAt: inSeconds(10) }, 'Waits · likely in about 1 min'],
  [{ expectedAt: inSeconds(-10) }, 'Waits'],
])('says %j as "%s"', (timing, line) => {
  expect(waitingLine({ reason: 'room', words: 'Waits', canStartNow: false, ...timing }, now)).toBe(line);
});
