import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { startTestHub } from '../hub.fixture.js';

/** A hub with one machine. `scene()` starts afresh: new accounts, and no seat left from before. */
export async function startWarnedFleet() {
  const hub = await startTestHub();
  const machine = await hub.link('laptop');
  let scenes = 0;

  function scene() {
    hub.clock.advance(HOUR_MS);
    const startMs = hub.clock.nowMs();
    const prefix = `scene-${++scenes}`;
    const profiles = new Map();
    const report = (to = machine) => to.client.report({ sentAt: hub.clock.in(0), accounts: [...profiles.values()] });

    return {
      report,
      /** A window that resets this many hours after the scene began. */
      window: (usedPercent, resetHour = 113.7146, rest = {}) => ({
        id: 'week',
        windowMinutes: 10_080,
        usedPercent,
        resetsAt: new Date(startMs + resetHour * HOUR_MS).toISOString(),
        ...rest,
      }),

      /** Reports a new reading, a minute after the last, and gives the account's id. */
      async read(label, windows, rest = {}) {
        hub.clock.advance(MINUTE_MS);
        const usage = { observedAt: hub.clock.in(0), windows: [windows].flat() };
        profiles.set(label, {
          harness: 'claude',
          label,
          identity: `${prefix}:${label}`,
          plan: 'max_5x',
          usable: true,
          usage,
          ...rest,
        });
        await report();
        const { accounts } = await hub.owner.workerAccounts();
        return accounts.find((account) => account.label === label && account.machines.includes('laptop'))?.id;
      },

      /** A lead, with a seat if an account is named. */
      async lead(account?) {
        const { id, token } = await hub.owner.createLead({ name: prefix });
        const client = hub.client(token);
        if (account) await client.hire({ account });
        const wakes = async () => (await client.wakes('me')).wakes;
        const afterRound = async () => {
          await hub.owner.runRound();
          return wakes();
        };
        return {
          id,
          token,
          client,
          wakes,
          afterRound,
          kindsAfterRound: async () => (await afterRound()).map(({ kind }) => kind),
        };
      },
    };
  }
  return { hub, machine, scene };
}
