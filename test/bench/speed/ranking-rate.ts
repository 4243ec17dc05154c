import assert from 'node:assert/strict';
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { FleetHub } from '../../support/fleet-member.js';
import { median, rounded } from './figures.js';
import { stopChild } from './peers.js';
import { profileOf } from './profiles.js';
import type { Row } from './row.js';

const ACCOUNTS = 100;
const ROUNDS = 3;
const SECONDS = 3;
const CONNECTIONS = 32;

async function requestsASecond(url: string, authorization: string): Promise<number> {
  const args = ['-t1', `-c${CONNECTIONS}`, `-d${SECONDS}s`, '-H', `Authorization: ${authorization}`, url];
  const { stdout } = await promisify(execFile)('wrk', args);
  assert.doesNotMatch(stdout, /Non-2xx/);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)![1]);
}

/** Made while the hub is under load, since a rate counts only if the answers are fresh. */
async function checkFreshness({ client }: FleetHub): Promise<void> {
  const heldCount = async () => (await client.workerAccounts()).accounts.filter(({ held }) => held).length;
  await client.hold('account-0');
  assert.equal(await heldCount(), 1, 'A write did not show in the next answer.');
  await client.release('account-0');
  assert.equal(await heldCount(), 0, 'A write did not show in the next answer.');
  await sleep(1100);
  const askedAtMs = Date.now();
  assert(askedAtMs - Date.parse((await client.workerAccounts()).observedAt) <= 1000, 'An answer was stale.');
}

export const rankingRate: Row = {
  needs: ['wrk'],
  async *measure(rig) {
    const hub = await rig.fleet.addHub();
    const { token } = await hub.client.join({ key: (await hub.client.createJoinKey()).key, name: 'bench' });
    await hub.clientFor(token).report({ accounts: Array.from({ length: ACCOUNTS }, (_, number) => profileOf(number)) });
    const authorization = `Bearer ${hub.credentials.token}`;
    const url = `${hub.url}/v1/worker-accounts`;
    const body = await (await fetch(url, { headers: { authorization } })).text();
    assert.equal(JSON.parse(body).accounts.length, ACCOUNTS);

    const bodyFile = join(rig.fleet.folder, 'body.json');
    writeFileSync(bodyFile, body);
    const bare = fork(join(import.meta.dirname, 'bare-server.mjs'), [bodyFile], { env: {}, execArgv: [] });
    rig.atEnd(() => stopChild(bare));
    const [port] = await once(bare, 'message');

    const rounds: number[][] = [];
    for (let round = 0; round <= ROUNDS; round++) {
      const [hubRate] = await Promise.all([requestsASecond(url, authorization), checkFreshness(hub)]);
      rounds.push([hubRate, await requestsASecond(`http://127.0.0.1:${port}/`, authorization)]);
    }
    const [hubRate, bareRate] = [0, 1].map((server) => median(rounds.slice(1).map((rates) => rates[server])));
    yield {
      measure: `GET /v1/worker-accounts with ${ACCOUNTS} accounts, against bare node:http`,
      value: hubRate / bareRate,
      unit: '×',
      must: 0.35,
      aim: 0.5,
      higherIsBetter: true,
      beside: `Leeway ${rounded(hubRate)} and bare ${rounded(bareRate)} answers a second, of ${rounded(Buffer.byteLength(body) / 1000)} kB`,
    };
  },
};
