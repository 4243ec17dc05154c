import type { Account, Machine, Risk } from '@leeway/protocol';
import { accountPath, MACHINES } from '../shell/destinations.js';
import { accountWords, capitalised } from '../words.js';

export interface Concern {
  key: string;
  tone: 'danger' | 'warning';
  subject: string;
  /** In a word or two. */
  trouble: string;
  words: string;
  path: string;
}

interface Fleet {
  atRisk: Risk[];
  accounts: Account[];
  machines: Machine[];
}

/** What someone should act on. What has already stopped work comes before what only might. */
export function concernsOf({ atRisk, accounts, machines }: Fleet): Concern[] {
  const concerns = [
    ...atRisk.map(riskConcern),
    // An owner who holds an unusable account has already dealt with it.
    ...accounts.filter(({ usable, held }) => !usable && !held).map(unusableConcern),
    ...machines.flatMap(machineConcerns),
  ];
  return concerns.sort((one, other) => Number(other.tone === 'danger') - Number(one.tone === 'danger'));
}

function riskConcern(risk: Risk): Concern {
  const ranOut = risk.kind === 'ran-out';
  return {
    key: `${risk.accountId} ${risk.windowId}`,
    tone: ranOut ? 'danger' : 'warning',
    subject: accountWords(risk),
    trouble: ranOut ? 'Ran out' : 'Running out',
    words: risk.words,
    path: accountPath(risk.accountId),
  };
}

function unusableConcern({ id, harness, label, reason }: Account): Concern {
  const subject = accountWords({ harness, account: label });
  return {
    key: id,
    tone: 'warning',
    subject,
    trouble: 'Not usable',
    words: capitalised(reason),
    path: accountPath(id),
  };
}

function machineConcerns({ id, name, status, info }: Machine): Concern[] {
  const concern = {
    tone: 'warning',
    subject: name,
    path: `${MACHINES.path}?search=${encodeURIComponent(name)}`,
  } as const;
  if (status === 'revoked') return [];
  if (status === 'unheard') {
    const words = 'It gets no new work until it is back. Check that it is awake and that its agent is running.';
    return [{ ...concern, key: id, trouble: 'Unheard', words }];
  }
  return (info?.problems ?? []).map((words) => ({ ...concern, key: id + words, trouble: 'Needs a fix', words }));
}
