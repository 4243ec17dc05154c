import { DAY_MS, HOUR_MS } from '@leeway/protocol';
import { randomBytes } from 'node:crypto';

const SHIFTS = 3;
const LOG_BYTES = 16_000;
const FOLDER = '/work';
/** Percent of its week that each account uses in a day. The last runs out every week. */
const DAILY_USE = { steady: 8, spare: 3, heavy: 18 };

/** One machine's part in a day of everything that the hub stores. Every week is like the last. */
export async function startWorking(hub) {
  const startedAtMs = hub.clock.nowMs();
  const { ask } = await (await hub.link('workshop')).connect();
  const { id: standingLeadId, token } = await hub.owner.createLead({ name: 'nightly' });
  const standingLead = hub.client(token);
  const now = () => hub.clock.in(0);

  function window(id, hours, percentADay) {
    const elapsedMs = (hub.clock.nowMs() - startedAtMs) % (hours * HOUR_MS);
    const usedPercent = Math.min(100, Math.round((percentADay * elapsedMs) / DAY_MS));
    return { id, usedPercent, windowMinutes: hours * 60, resetsAt: hub.clock.in(hours * HOUR_MS - elapsedMs) };
  }

  function report() {
    const accounts = Object.entries(DAILY_USE).map(([label, use]) => ({
      harness: 'claude',
      label,
      identity: label,
      plan: 'max_20x',
      usage: { observedAt: now(), windows: [window('session', 6, 40), window('week', 168, use)] },
    }));
    const offer = {
      folders: [FOLDER],
      projects: [],
      commands: true,
      harnesses: ['claude'],
      endpoints: [],
      maxPermission: 'full',
    };
    return ask('report', { sentAt: now(), accounts, offer });
  }

  async function runTask(leadToken, key) {
    const body = { cwd: FOLDER, prompt: 'Fix the login bug' };
    await hub.request('POST', '/v1/tasks', { token: leadToken, body, headers: { 'idempotency-key': key } });
    const [{ attemptId }] = (await ask('orders', { known: [] })).assignments;
    const tell = (state) =>
      ask('attempts.update', { sentAt: now(), attempts: [{ attemptId, startedAt: now(), ...state }] });
    await tell({ state: 'running' });
    await ask('attempt.log', { attemptId, offset: 0, text: randomBytes(LOG_BYTES / 2).toString('hex') });
    await tell({ state: 'ended', endedAt: now(), outcome: { kind: 'done' } });
  }

  /** Sessions, hires and keys are abandoned rather than ended, as they mostly are. */
  return async function work(day: string) {
    for (let shift = 0; shift < SHIFTS; shift++) {
      hub.clock.advance(DAY_MS / SHIFTS);
      await report();
    }
    const session = { sessionId: `session-${day}`, name: 'lead', harness: 'claude', profileLabel: 'heavy' };
    const lead = await ask('session.open', { ...session, permission: 'full' });
    await standingLead.hire({ harness: 'claude' });
    await runTask(lead.token, `task-${day}`);
    await hub.owner.signIn((await hub.owner.createSignInKey()).key);
    await hub.owner.createJoinKey();
    await hub.owner.runRound();
    await standingLead.readWakes(standingLeadId);
  };
}
