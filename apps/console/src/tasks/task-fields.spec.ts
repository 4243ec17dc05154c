import { taskRequest } from './task-fields.js';

const machines = [
  { name: 'box', info: { home: '/home/dev' }, offer: { folders: ['/srv'] } },
  { name: 'mac', info: { home: '/Users/dev' }, offer: { folders: ['/Users/dev/code'] } },
];

it.each([
  [{ cwd: 'shop' }, [undefined, 'shop']],
  [{ cwd: '/srv/shop' }, ['/srv/shop', undefined]],
  [{ cwd: '~/code/shop' }, ['/Users/dev/code/shop', undefined]],
  [{ cwd: '~/code/shop', machine: 'box' }, ['/home/dev/code/shop', undefined]],
])('takes %j for the folder and project %j', (fields, place) => {
  const { cwd, project } = taskRequest(fields, machines);
  expect([cwd, project]).toEqual(place);
});

it('asks for the full path when no machine has named its home', () => {
  expect(() => taskRequest({ cwd: '~/code/shop' }, [])).toThrow('write ~/code/shop in full');
});
