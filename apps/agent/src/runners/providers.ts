import { join } from 'node:path';
import { allowedEnvironment, type Profile, type RunEvent } from '@leeway/harness';
import { lastingNodePath } from '@leeway/home/node-path';
import { homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import { type Assignment, HARNESSES, narrowerPermission, type Outcome, type Work } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountsService, type ProfileUse, switchedWords } from '../accounts/accounts.service.js';
import type { ForcedEnd, Running } from '../journal/entry.js';
import { EndpointSpending } from '../planner/endpoint-spending.js';
import { AgentOptions } from '../platform/agent-options.js';
import { MachineConfig } from '../platform/machine-config.js';
import type { Briefing } from './briefing.js';
import type { EndpointInput } from './endpoint-task.js';
import { byLine, commandInterpreter, endpointInterpreter, type OutputInterpreter } from './interpreters.js';
import type { Job } from './supervisor.js';

const ROOM_HOOK_TIMEOUT_SECONDS = 90;

type WorkOf<Kind> = Extract<Work, { kind: Kind }>;

export class ProfileGone extends UserError {}

/** All that differs between a command, an endpoint and a harness. */
@Injectable()
export class Providers {
  constructor(
    private readonly options: AgentOptions,
    private readonly config: MachineConfig,
    private readonly accounts: AccountsService,
    private readonly spending: EndpointSpending,
  ) {}

  private get environment(): Record<string, string> {
    return allowedEnvironment({ env: this.options.env, passEnv: this.config.current.passEnv });
  }

  async jobFor(assignment: Assignment, cwd: string, briefing?: Briefing): Promise<Job> {
    const { work, attemptId } = assignment;
    const own = { LEEWAY_HOME: homePaths(this.options.env).root, LEEWAY_ATTEMPT_ID: attemptId };
    if (work.kind === 'harness') return this.harnessJob(assignment, work, cwd, own, briefing);
    const env = { ...this.environment, ...own };
    if (work.kind === 'endpoint') return this.endpointJob(work, cwd, env);
    const [program = '', ...args] = work.command;
    return { program, args, env, cwd, input: '', speaks: 'text', notes: [] };
  }

  interpreterFor(work: Work): OutputInterpreter {
    if (work.kind === 'command') return commandInterpreter(work.command[0] ?? '');
    return byLine(
      work.kind === 'endpoint' ? endpointInterpreter() : this.accounts.harnesses[work.harness].interpreter(),
    );
  }

  /** As it was last read. */
  identityFor(work: Work): string | undefined {
    if (work.kind !== 'harness') return undefined;
    return this.accounts.find(work.harness, work.profileLabel)?.report.identity ?? undefined;
  }

  /** Set once another account has signed in to its profile: a running CLI may follow that from its next request. */
  endForSwitch(entry: Running): ForcedEnd | undefined {
    const use = this.useBy(entry);
    if (!use || !this.accounts.hasSwitched(use)) return undefined;
    return { kind: 'signed-out', reason: switchedWords(use.profile), setAside: 'profile' };
  }

  handle(entry: Running, event: RunEvent): void {
    const use = event.type === 'reading' && this.useBy(entry);
    if (use) this.accounts.noteReading(use, event.reading);
  }

  async unprintedLog(entry: Running, { sessionId }: Outcome): Promise<string> {
    const profile = this.useBy(entry)?.profile;
    if (!profile || !sessionId) return '';
    return (await this.accounts.harnesses[profile.harness].logLeftBy?.(profile, sessionId)) ?? '';
  }

  /** Adds what a run's output leaves out, and lets its account learn from it. */
  async conclude(entry: Running, outcome: Outcome): Promise<Outcome> {
    const { work } = entry.assignment;
    if (work.kind === 'endpoint' && outcome.tokens) this.spending.record(work.endpoint, outcome.tokens);
    const use = work.kind === 'harness' && (await this.profileOf(work)) && this.useBy(entry);
    if (!use) return { ...outcome, setAside: undefined };
    const whole = await this.accounts.harnesses[use.profile.harness].followUp(use.profile, outcome);
    // Leeway's own reason for ending it stands, whatever the harness made of that.
    if (entry.ending) return { ...whole, limit: undefined, setAside: undefined, resumed: undefined, ...entry.ending };
    return this.accounts.settle(use, whole);
  }

  private useBy({ assignment: { work }, identity }: Running): ProfileUse | undefined {
    if (work.kind !== 'harness') return undefined;
    const profile = this.accounts.find(work.harness, work.profileLabel)?.profile;
    return profile && { profile, model: work.model, identity };
  }

  private endpointJob(work: WorkOf<'endpoint'>, cwd: string, env: Job['env']): Job {
    const endpoint = this.config.current.endpoints[work.endpoint];
    if (!endpoint) throw new UserError(`This machine's config has no endpoint named ${work.endpoint}.`);
    const request: EndpointInput = { url: endpoint.url, model: work.model ?? endpoint.model, prompt: work.prompt };
    return {
      ...this.bundled('endpoint-task.mjs'),
      env: { ...env, ...(endpoint.key && { LEEWAY_ENDPOINT_KEY: endpoint.key }) },
      cwd,
      input: JSON.stringify(request),
      speaks: 'events',
      notes: [],
    };
  }

  private async harnessJob(
    assignment: Assignment,
    work: WorkOf<'harness'>,
    cwd: string,
    env: Job['env'],
    briefing: Briefing | undefined,
  ): Promise<Job> {
    const profile = await this.profileOf(work);
    if (!profile) throw new ProfileGone(`This machine no longer has the ${work.harness} profile ${work.profileLabel}.`);
    const identity = await this.accounts.signedInTo(profile);
    const { resume, input, notes } = await this.opening(assignment, work.prompt, briefing, profile);
    const permission = narrowerPermission(work.permission, this.config.current.maxPermission);
    if (permission !== work.permission) notes.push(`This machine narrows the permission to ${permission}.`);

    const launch = await this.accounts.harnesses[work.harness].launch({
      profile,
      cwd,
      model: work.model,
      permission,
      allowedTools: this.config.current.allowedTools,
      resume,
      env,
      roomHook: { ...this.bundled('leeway.js', 'room-hook'), timeoutSeconds: ROOM_HOOK_TIMEOUT_SECONDS },
      // Delegation is one level deep.
      mcpServer: assignment.parentTaskId ? undefined : this.bundled('leeway.js', 'mcp'),
    });
    return { ...launch, cwd, input, speaks: 'events', notes, resumes: resume ? true : undefined, identity };
  }

  /** After a hand-on or a reply, a session continues its own transcript where the CLI allows. */
  private async opening(
    { handOn, work }: Assignment,
    prompt: string,
    briefing: Briefing | undefined,
    profile: Profile,
  ): Promise<Pick<Job, 'input' | 'notes'> & { resume?: string }> {
    if (!handOn || !briefing) return { input: prompt, notes: [] };
    const { sessionId } = handOn;
    const account = work.kind === 'harness' ? work.accountLabel : profile.label;
    const from = handOn.harness === profile.harness && (await this.profileOf(handOn));
    if (sessionId && from && (await this.accounts.harnesses[from.harness].carryTranscript(sessionId, from, profile))) {
      const notes = [`Continuing the same session on ${account}.`];
      return { resume: sessionId, input: briefing.resumed, notes };
    }
    const notes = [`Continuing on ${account}, in a fresh session that is told what was done.`];
    const [before, now] = [handOn, profile].map(({ harness }) => HARNESSES[harness].title);
    if (before !== now) notes.push(`That is another vendor: the work goes from ${before} to ${now}.`);
    return { input: briefing.fresh, notes };
  }

  private async profileOf(on: Pick<WorkOf<'harness'>, 'harness' | 'profileLabel'>): Promise<Profile | undefined> {
    return (await this.accounts.findOnceRead(on.harness, on.profileLabel))?.profile;
  }

  private bundled(file: string, ...args: string[]): Pick<Job, 'program' | 'args'> {
    return { program: lastingNodePath(), args: [join(this.options.bundleFolder, file), ...args] };
  }
}
