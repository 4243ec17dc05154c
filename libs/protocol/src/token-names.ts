/** What the `leeway` command uses where the hub runs. If it has been revoked, the hub's next start makes another. */
export const OWN_MACHINE_TOKEN = "The hub's own machine";
