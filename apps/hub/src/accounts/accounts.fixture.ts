import { HOUR_MS } from '@leeway/protocol';

/** Builders for reports, and look-ups in the ranking, on a test hub's clock. */
export function accountsOn(hub) {
  const window = (id, windowMinutes, usedPercent, hoursToReset, model?) => ({
    id,
    model,
    usedPercent,
    windowMinutes,
    resetsAt: hub.clock.in(hoursToReset * HOUR_MS),
  });
  return {
    week: (used, hoursToReset = 84, model?) =>
      window(model ? `week:${model}` : 'week', 10080, used, hoursToReset, model),
    session: (used, hoursToReset = 2) => window('session', 300, used, hoursToReset),
    profile: (label, windows, { ageMs = 0, ...rest } = {}) => ({
      harness: 'claude',
      label,
      identity: `org:${label}`,
      email: `${label}@example.test`,
      plan: 'max_5x',
      usable: true,
      folder: `/home/dev/.claude-${label}`,
      usage: windows && { observedAt: hub.clock.in(-ageMs), windows },
      ...rest,
    }),
    async machineWith(name, ...accounts) {
      const machine = await hub.link(name);
      const post = (...profiles) => machine.client.report({ sentAt: hub.clock.in(0), accounts: profiles });
      await post(...accounts);
      return { ...machine, post };
    },
    account: async (label, query = {}) =>
      (await hub.owner.workerAccounts(query)).accounts.find((account) => account.label === label),
    async removeMachines() {
      const { machines } = await hub.owner.machines();
      for (const { id, status } of machines) if (status !== 'revoked') await hub.owner.removeMachine(id);
    },
  };
}

export const refusal = (code, rest = {}) => ({ problem: { code, ...rest } });
