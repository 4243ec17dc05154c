import type { HarnessName, HireDefaults, ProblemCode } from '@leeway/protocol';
import type { AllocationSettings } from './account-state.js';
import { harnessOfModel } from './models.js';
import { nameKey } from './names.js';
import type { SpareWant } from './spare-work/rule.js';

/** What is asked of an account, once the role and the fleet default have had their say. */
export interface Want {
  harness?: HarnessName;
  named?: { accountId: string; by: string };
  model?: string;
  minutes?: number;
  /** A task can wait for more room. A hire cannot, so it takes any account where it is expected to fit. */
  canWait?: boolean;
  /** Set for spare work, which takes only quota that would otherwise expire. */
  spare?: SpareWant;
}

export interface Nameable {
  id: string;
  harness: HarnessName;
  name: string;
  label: string;
  /** Its profiles' labels, which may differ from machine to machine. */
  profiles?: readonly { label: string }[];
}

export interface BadWant {
  code: ProblemCode;
  /** Set when one field of the request is at fault. */
  field?: string;
  detail: string;
}

function accountsLabelled<Each extends Nameable>(accounts: readonly Each[], text: string): Each[] {
  const tests: ((account: Each) => boolean)[] = [
    ({ label }) => label === text,
    ({ harness, label }) => `${harness}:${label}` === text,
    ({ profiles = [] }) => profiles.some(({ label }) => label === text),
  ];
  return tests.map((test) => accounts.filter(test)).find((found) => found.length > 0) ?? [];
}

/** An id or a name means one account. A label may mean several. */
export function accountsCalled<Each extends Nameable>(accounts: readonly Each[], text: string): Each[] {
  const exact = accounts.find(({ id }) => id === text) ?? accounts.find(({ name }) => name === text);
  if (exact) return [exact];
  const labelled = accountsLabelled(accounts, text);
  return labelled.length > 0 ? labelled : accounts.filter(({ name }) => nameKey(name) === nameKey(text));
}

export function ambiguity(label: string, accounts: readonly Nameable[]): BadWant {
  const names = accounts.slice(0, 10).map(({ name, harness }) => `${name} (${harness})`);
  const detail = `${accounts.length} accounts are labelled "${label}". Name one of: ${names.join(', ')}.`;
  return { code: 'ambiguous_account', detail };
}

/**
 * The request, then its role, then the fleet default: each fills only what is still open, and one meant for another
 * harness fills nothing.
 */
export function resolveWant(
  request: HireDefaults & { role?: string },
  accounts: readonly Nameable[],
  { roles, fleet }: AllocationSettings,
): Want | BadWant {
  const { role } = request;
  if (role !== undefined && !Object.hasOwn(roles, role)) {
    const known = Object.keys(roles).join(', ') || 'none yet';
    return {
      code: 'invalid_request',
      field: 'role',
      detail: `there is no role "${role}" in the settings (roles: ${known})`,
    };
  }
  const layers = [
    { ...request, by: 'the request' },
    ...(role === undefined ? [] : [{ ...roles[role], by: `role ${role}` }]),
    { ...fleet.default, by: 'the fleet default' },
  ];

  const want: Want = {};
  for (const [index, layer] of layers.entries()) {
    const meantFor = layer.harness ?? harnessOfModel(layer.model) ?? soleHarness(accounts, layer.account);
    if (want.harness && meantFor && meantFor !== want.harness) continue;
    want.harness ??= meantFor;
    want.model ??= layer.model;
    if (want.named || layer.account === undefined) continue;

    // Each harness may have an account of this label, and a later layer's harness tells them apart.
    const harness = want.harness ?? layers.slice(index).find((later) => later.harness)?.harness;
    const found = accountsCalled(
      accounts.filter((account) => !harness || account.harness === harness),
      layer.account,
    );
    const [account] = found;
    if (found.length > 1) return ambiguity(layer.account, found);
    if (!account) {
      const missing = `There is no ${harness ? `${harness} ` : ''}account "${layer.account}" (named by ${layer.by})`;
      return { code: 'account_unavailable', detail: `${missing}. See the accounts with: leeway accounts` };
    }
    want.named = { accountId: account.id, by: layer.by };
    want.harness = account.harness;
  }
  return want;
}

function soleHarness(accounts: readonly Nameable[], name: string | undefined): HarnessName | undefined {
  if (name === undefined) return undefined;
  const [first, ...others] = [...accountsCalled(accounts, name), ...accountsLabelled(accounts, name)];
  return others.every(({ harness }) => harness === first?.harness) ? first?.harness : undefined;
}
