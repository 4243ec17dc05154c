import { fakeCli } from './fake-cli.fixture.js';

it.each([
  ['claude', 'auth'],
  ['codex', 'app-server'],
] as const)('tasks that start together on one %s profile have its token refreshed first, once', async (name, call) => {
  const { harness, profile, calls } = fakeCli(name, 'exit 1');
  const callsBeforeLaunch = () => harness.launch({ profile, cwd: '/', model: null, permission: 'edit' }).then(calls);

  expect(await Promise.all([callsBeforeLaunch(), callsBeforeLaunch()])).toEqual([[call], [call]]);
});
