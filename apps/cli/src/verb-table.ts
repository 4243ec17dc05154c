import type { Verb } from './verb.js';

function verb(group: Verb['group'], summary: string, load: Verb['load']): Verb {
  return { group, summary, load };
}

/** Every verb, in the order of the help. Only the one that runs is loaded. */
// prettier-ignore
export const VERBS: Record<string, Verb> = {
  // Start
  up: verb('Start', "Run the hub and this machine's agent", () => import('./verbs/up.js')),
  demo: verb('Start', 'Look around a simulated fleet', () => import('./verbs/demo.js')),
  console: verb('Start', 'Print a link that signs a browser in to the console', () => import('./verbs/console.js')),
  link: verb('Start', 'Print the command that adds another machine', () => import('./verbs/link.js')),
  join: verb('Start', 'Link this machine to a hub', () => import('./verbs/join.js')),
  login: verb('Start', 'Be the owner on a machine that joined a hub', () => import('./verbs/login.js')),
  logout: verb('Start', 'Stop being the owner on this machine', () => import('./verbs/logout.js')),
  hub: verb('Start', 'Run only the hub', () => import('./verbs/hub.js')),
  agent: verb('Start', "Run only this machine's agent", () => import('./verbs/agent.js')),

  // Accounts
  usage: verb('Accounts', 'Rank the accounts by spare capacity', () => import('./verbs/usage.js')),
  launch: verb('Accounts', 'Run a harness in this terminal, on the best account', () => import('./verbs/launch.js')),
  accounts: verb('Accounts', 'List, rename or add accounts', () => import('./verbs/accounts.js')),
  statusline: verb('Accounts', "Print Claude Code's status line", () => import('./verbs/statusline.js')),
  hire: verb('Accounts', 'Take a seat on the best account', () => import('./verbs/hire.js')),
  hold: verb('Accounts', 'Set an account aside', () => import('./verbs/hold.js')),
  release: verb('Accounts', 'Put a held account back in the ranking', () => import('./verbs/release.js')),
  policy: verb('Accounts', 'Keep a share back, fence to folders, or allow overage', () => import('./verbs/policy.js')),

  // Tasks
  run: verb('Tasks', 'Submit a prompt or a command as a task', () => import('./verbs/run.js')),
  tasks: verb('Tasks', 'List tasks, and why any of them wait', () => import('./verbs/tasks.js')),
  logs: verb('Tasks', "Print a task's log", () => import('./verbs/logs.js')),
  wait: verb('Tasks', 'Wait for tasks to end', () => import('./verbs/wait.js')),
  why: verb('Tasks', "Explain a task's machine, account and wait", () => import('./verbs/why.js')),
  'start-now': verb('Tasks', 'Start a task that waits only for room', () => import('./verbs/start-now.js')),
  stop: verb('Tasks', 'Stop tasks', () => import('./verbs/stop.js')),
  priority: verb('Tasks', 'Move waiting tasks in the line', () => import('./verbs/priority.js')),
  retry: verb('Tasks', 'Run ended tasks again', () => import('./verbs/retry.js')),
  reply: verb('Tasks', "Continue an ended task's session", () => import('./verbs/reply.js')),
  exec: verb('Tasks', 'Run a command here, once this machine has room', () => import('./verbs/exec.js')),
  'room-hook': verb(null, "Hold a task's shell command until there is room", () => import('./verbs/room-hook.js')),

  // Changes
  diff: verb('Changes', "Print a worktree task's changes", () => import('./verbs/diff.js')),
  pull: verb('Changes', "Bring tasks' changes here, as local branches", () => import('./verbs/pull.js')),
  open: verb('Changes', "Take a task's session over, in the harness's own interface", () => import('./verbs/open.js')),
  clean: verb('Changes', 'Remove the worktrees whose commits are safe elsewhere', () => import('./verbs/clean.js')),

  // Fleet
  digest: verb('Fleet', 'See what happened overnight', () => import('./verbs/digest.js')),
  round: verb('Fleet', 'See the fleet at a glance', () => import('./verbs/round.js')),
  machines: verb('Fleet', 'List, drain or remove machines', () => import('./verbs/machines.js')),
  leads: verb('Fleet', 'List leads, or wait for their wakes', () => import('./verbs/leads.js')),
  setup: verb('Fleet', 'Make Claude Code or Codex sessions leads', () => import('./verbs/setup.js')),
  mcp: verb('Fleet', 'Serve MCP over stdio, as a lead', () => import('./verbs/mcp.js')),
  allow: verb('Fleet', 'Say what this machine may run', () => import('./verbs/allow.js')),

  // Upkeep
  doctor: verb('Upkeep', 'Check this machine, with a fix for each finding', () => import('./verbs/doctor.js')),
  service: verb('Upkeep', 'Keep Leeway running, with systemd or launchd', () => import('./verbs/service.js')),
  settings: verb('Upkeep', "Show or change the fleet's settings", () => import('./verbs/settings.js')),
  tokens: verb('Upkeep', 'List, make or revoke tokens', () => import('./verbs/tokens.js')),
  webhooks: verb('Upkeep', 'Send wakes to Slack, ntfy or your own server', () => import('./verbs/webhooks.js')),
  backup: verb('Upkeep', "Save a running hub's whole state to a file", () => import('./verbs/backup.js')),
  restore: verb('Upkeep', 'Load a backup into a stopped hub', () => import('./verbs/restore.js')),
  ready: verb('Upkeep', 'Succeed only if the hub can serve: for health checks', () => import('./verbs/ready.js')),
  completions: verb('Upkeep', 'Print tab completion for a shell', () => import('./verbs/completions.js')),

  // Run by other programs
  hook: verb(null, 'Run by Claude Code to hear wakes', () => import('./verbs/hook.js')),
  complete: verb(null, 'Run by a shell for tab completion', () => import('./verbs/complete.js')),
};
