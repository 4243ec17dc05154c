import { existsSync } from 'node:fs';
import { fenceAgainst, fencesOf } from '@leeway/allocation/fences';
import type { HubClient } from '@leeway/client';
import { asFenced } from '@leeway/client/hire-here';
import { isAnotherAccount } from '@leeway/harness/account-id';
import { lockFolder } from '@leeway/home/lock';
import { UserError } from '@leeway/home/user-error';
import { worktreePaths } from '@leeway/home/worktree-paths';
import type { AccountChoice, Task } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { hasEnded } from '@leeway/protocol/task-status';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { runInForeground } from '../foreground.js';
import { localHarnesses } from '../local-harnesses.js';
import { machineName } from '../machine-name.js';
import { note } from '../terminal/output.js';
import { keepingTerminal } from '../terminal/restore.js';

export const examples = ['leeway open TASK', 'leeway open TASK -- --model opus'];

/** A reply has taken the session further, so the latest task in the worktree is the one to open. */
async function latestRun(hub: HubClient, id: string): Promise<Task> {
  const asked = await hub.task(id);
  const tasks = asked.worktree ? (await hub.tasksInWorktreeOf(id)).tasks : [asked];
  const unfinished = tasks.find(({ status }) => !hasEnded(status));
  if (unfinished) {
    throw new UserError(
      `${unfinished.id} is still ${unfinished.status}. Wait for it, or first: leeway stop ${unfinished.id}`,
    );
  }
  return tasks.find(({ attempts }) => attempts.some(({ sessionId }) => sessionId !== null)) ?? asked;
}

/** Since the task ran, its folder may have been fenced, or its profile signed in to another account. */
async function objectionTo(hub: HubClient, choice: AccountChoice, folder: string, cwd: string): Promise<string | null> {
  const { harness, accountId, profileLabel: label } = choice;
  const fences = fencesOf((await hub.workerAccounts()).accounts);
  const fenced = fenceAgainst(fences, accountId, { cwd: asFenced(fences, cwd) });
  if (fenced) return fenced.words;
  const signedIn = await localHarnesses()[harness].read({ harness, label, folder });
  return isAnotherAccount(signedIn, accountId) ? `the profile ${label} has been signed in to another account` : null;
}

async function open(hub: HubClient, { id, attempts, cwd, worktree }: Task, args: string[]): Promise<number> {
  const { sessionId, accountChoice, machine } = attempts.findLast((attempt) => attempt.sessionId !== null) ?? {};
  if (!sessionId || !accountChoice?.profile || !cwd)
    throw new UserError(`${id} left no Claude Code or Codex session to open.`);
  const orPull = worktree ? ` To bring its changes here: leeway pull ${id}` : '';
  if (machine !== machineName())
    throw new UserError(`The session of ${id} is on ${machine ?? ''}: run this there.${orPull}`);
  if (!existsSync(cwd)) throw new UserError(`${cwd}, where ${id} worked, is gone.${orPull}`);
  const objection = await objectionTo(hub, accountChoice, accountChoice.profile, cwd);
  if (objection)
    throw new UserError(`${id} cannot be opened on ${accountNameOf(accountChoice)}: ${objection}.${orPull}`);
  // Held until this process ends, so that neither a reply nor leeway clean touches the worktree meanwhile.
  if (worktree && !lockFolder(worktreePaths(process.env, worktree.id).terminal)) {
    throw new UserError(`${id} is already open in another terminal.`);
  }
  note(`Opening the session of ${id} in ${cwd}, on ${accountNameOf(accountChoice)}.`);
  const {
    program,
    args: own,
    env,
  } = localHarnesses()[accountChoice.harness].interactive(accountChoice.profile, sessionId);
  process.chdir(cwd);
  return keepingTerminal(() => runInForeground(program, [...own, ...args], { ...env, PWD: cwd }));
}

export function define(command: Command): void {
  command
    .argument('<task>', 'its id')
    .argument('[arguments...]', "the harness's own, after --")
    .action(async (id: string, args: string[]) => {
      const hub = await connect();
      process.exitCode = await open(hub, await latestRun(hub, id), args);
    });
}
