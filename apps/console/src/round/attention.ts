import type { Account, Machine, Risk } from '@leeway/protocol';
import { accountPath, MACHINES } from '../shell/destinations.js';
import { accountWords } from '../words.js';

export interface Concern {
  key: string;
  tone: 'danger' | 'warning';
  title: string;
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
    title: `${accountWords(risk)} ${ranOut ? 'has run out' : 'is running out'}`,
    words: risk.words,
    path: accountPath(risk.accountId),
  };
}

function unusableConcern({ id, harness, label, reason }: Account): Concern {
  const title = `${accountWords({ harness, account: label })} is not usable`;
  return { key: id, tone: 'warning', title, words: reason, path: accountPath(id) };
}

function machineConcerns({ id, name, status, info }: Machine): Concern[] {
  const concern = { tone: 'warning', path: MACHINES.path } as const;
  if (status === 'revoked') return [];
  if (status === 'unheard') {
    const words = 'It gets no new work until it is back. Check that it is awake and that its agent is running.';
    return [{ ...concern, key: id, title: `${name} is unheard`, words }];
  }
  return (info?.problems ?? []).map((words) => ({ ...concern, key: id + words, title: `${name} needs a fix`, words }));
}
