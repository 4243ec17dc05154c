import { localUsage } from '@leeway/allocation';
import { DEFAULT_SETTINGS } from '@leeway/protocol';
import { chooseLocally } from './local-choice.js';

const [machine, nowMs] = ['laptop', Date.parse('2027-01-04T09:00:00Z')];
const signedInAs = (name) => [
  {
    harness: 'claude',
    label: 'work',
    identity: name,
    email: `${name}@example.test`,
    plan: 'max_5x',
    usable: true,
    usage: null,
  },
];

it("keeps an account that has since signed in to a profile out of the earlier one's fence", () => {
  const [employer] = localUsage(signedInAs('employer'), { machine, nowMs }).accounts;
  const view = {
    accounts: [{ ...employer, profileLabels: ['work'] }],
    fences: [{ accountId: employer.id, accountName: 'work', folders: ['/nowhere/work'], exclusive: true }],
    settings: DEFAULT_SETTINGS,
  };
  const chooseAs = (name) =>
    chooseLocally({ harness: 'claude', cwd: '/nowhere/work' }, { profiles: signedInAs(name), view, machine, nowMs });

  expect(chooseAs('employer').accountId).toBe(employer.id);
  expect(() => chooseAs('personal')).toThrow('only for accounts fenced to it');
});
