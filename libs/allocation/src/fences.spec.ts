import { fenceAgainst } from './fences.js';

const fences = [
  { accountId: 'employer', folders: ['/home/dev/work'], exclusive: true },
  { accountId: 'second-seat', folders: ['/home/dev/work', '/srv/work'], exclusive: false },
  { accountId: 'client', folders: ['/home/dev/work/client'], exclusive: true },
  { accountId: 'homely', folders: ['/home/dev'], exclusive: false },
];
const everyone = ['employer', 'second-seat', 'client', 'homely', 'personal', null];

it.each([
  [{ cwd: '/home/dev/work/shop' }, ['employer', 'second-seat']],
  [{ cwd: '/home/dev/work' }, ['employer', 'second-seat']],
  [{ cwd: '/home/dev/work/client/app' }, ['client']],
  [{ cwd: '/home/dev/workshop' }, ['homely', 'personal', null]],
  [{ cwd: '/srv/work' }, ['second-seat', 'personal', null]],
  [{ cwd: '/srv/work', alsoAt: ['/home/dev/work'] }, ['second-seat']],
  [{}, ['personal', null]],
])('shows work at %j only to %j', (work, allowed) => {
  expect(everyone.filter((accountId) => !fenceAgainst(fences, accountId, work))).toEqual(allowed);
});
