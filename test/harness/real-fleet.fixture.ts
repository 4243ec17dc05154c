import { join } from 'node:path';
import type { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { eventually } from '../support/eventually.js';
import type { MockAccount } from './mocks/model.js';
import type { Vendors } from './mocks/vendors.js';

/** A machine of the fleet whose `claude` and `codex` are the real ones. Each account is given under its profile's label. */
export async function addRealMachine(
  fleet: Fleet,
  vendors: Vendors,
  name: string,
  profiles: [label: string, account: MockAccount][],
  config: object = {},
): Promise<FleetMachine> {
  for (const [label, account] of profiles) vendors.signIn(join(fleet.folder, name), label, account);
  const machine = await fleet.addMachine(name, { env: vendors.env, config: { passEnv: vendors.passEnv, ...config } });
  await eventually(async () => {
    const { accounts } = await fleet.hub.client.workerAccounts({ machine: name });
    expect(accounts.filter(({ usable, usage }) => usable && usage)).toHaveLength(profiles.length);
  });
  return machine;
}
