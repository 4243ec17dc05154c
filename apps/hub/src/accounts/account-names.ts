import { defaultName, nameKey } from '@leeway/allocation';
import { Refusal } from '../platform/refusal.js';
import type { Draft } from './draft.js';
import type { AccountRecord } from './records.js';

export const UNNAMED = '';

/** It stood for a profile that had not signed in yet, and that has since done so or gone. */
function isLeftOver({ profiles, email, reading }: AccountRecord): boolean {
  return profiles.length === 0 && email === null && reading === null;
}

/** Names each account that has no name. One that no machine has at present keeps its own for its return. */
export function nameAccounts(draft: Draft): void {
  const accounts = draft.all();
  const named = accounts.filter((account) => account.name !== UNNAMED && !isLeftOver(account));
  const taken = new Map(named.map(({ name, harness }) => [nameKey(name), harness]));
  const unnamed = accounts.filter(({ name, profiles }) => name === UNNAMED && profiles.length > 0);
  const leftOver = new Map(accounts.filter(isLeftOver).map(({ id, name }) => [nameKey(name), id]));
  // A label that the owner chose has first call on its word.
  for (const account of unnamed.sort((one, other) => +(one.label === 'default') - +(other.label === 'default'))) {
    const name = defaultName(account, taken);
    taken.set(nameKey(name), account.harness);
    setName(draft, account.id, name, leftOver.get(nameKey(name)));
  }
}

/** It may take the name of an account that no machine has, which is then named afresh if it returns. */
export function rename(draft: Draft, id: string, name: string): void {
  const key = nameKey(name);
  const holder = draft.all().find((other) => other.id !== id && (nameKey(other.name) === key || other.id === name));
  if (holder?.profiles.length) {
    throw new Refusal(
      'name_taken',
      `Another account is called ${name}. Choose another name, or rename that one first.`,
    );
  }
  setName(draft, id, name, holder?.id);
}

function setName(draft: Draft, id: string, name: string, formerHolderId: string | undefined): void {
  if (formerHolderId) draft.change(formerHolderId, () => ({ name: UNNAMED }));
  draft.change(id, () => ({ name }));
  for (const seat of draft.get(id)?.seats ?? [])
    draft.putSeat({ ...seat, choice: { ...seat.choice, accountName: name } });
}
