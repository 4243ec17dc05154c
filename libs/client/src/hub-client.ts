import type * as Api from '@leeway/protocol';
import { allNamed, named, wholeRound } from './older-hub.js';
import { HubRefusal, type HubRequest, type Transport } from './transport.js';

type Query = Record<string, string | number | boolean | undefined>;
type Page = Partial<Api.PageQuery>;

/** Escapes every value, so that an id or label stays one path segment. */
function route(parts: TemplateStringsArray, ...segments: string[]): string {
  return String.raw(parts, ...segments.map(encodeURIComponent));
}

/** The hub's REST API, one method a route. */
export class HubClient {
  constructor(private readonly transport: Transport) {}

  /** Refuses while the hub cannot reach its database or Redis. */
  async ready(): Promise<void> {
    await this.get('/readyz');
  }

  whoAmI(): Promise<Api.WhoAmI> {
    return this.get('/v1/me');
  }

  createSignInKey(): Promise<Api.Key> {
    return this.send('POST', '/v1/sign-in-keys');
  }

  signIn(key: string): Promise<Api.IssuedToken> {
    return this.send('POST', '/v1/sign-ins', { key });
  }

  createLoginKey(): Promise<Api.Key> {
    return this.send('POST', '/v1/login-keys');
  }

  /** With a machine's token. */
  logIn(key: string): Promise<Api.IssuedToken> {
    return this.send('POST', '/v1/logins', { key });
  }

  tokens(page: Page = {}): Promise<Api.TokenList> {
    return this.get('/v1/tokens', page);
  }

  createToken(request: Api.TokenRequest): Promise<Api.IssuedToken> {
    return this.send('POST', '/v1/tokens', request);
  }

  revokeToken(id: string): Promise<void> {
    return this.send('DELETE', route`/v1/tokens/${id}`);
  }

  settings(): Promise<Api.Settings> {
    return this.get('/v1/settings');
  }

  changeSettings(patch: Api.SettingsPatch): Promise<Api.Settings> {
    return this.send('PATCH', '/v1/settings', patch);
  }

  createJoinKey(): Promise<Api.JoinKey> {
    return this.send('POST', '/v1/join-keys');
  }

  join(request: Api.JoinRequest): Promise<Api.JoinedMachine> {
    return this.send('POST', '/v1/machines', request);
  }

  report(report: Api.Report): Promise<Api.ReportReceipt> {
    return this.send('POST', '/v1/reports', report);
  }

  machines(page: Page = {}): Promise<Api.MachineList> {
    return this.get('/v1/machines', page);
  }

  changeMachine(idOrName: string, patch: Api.MachinePatch): Promise<Api.Machine> {
    return this.send('PATCH', route`/v1/machines/${idOrName}`, patch);
  }

  removeMachine(idOrName: string): Promise<void> {
    return this.send('DELETE', route`/v1/machines/${idOrName}`);
  }

  workerAccounts(query: Api.AccountsQuery = {}): Promise<Api.WorkerAccounts> {
    return this.get<Api.WorkerAccounts>('/v1/worker-accounts', query).then(allNamed);
  }

  usage(query: Api.UsageQuery = {}): Promise<Api.Usage> {
    return this.get<Api.Usage>('/v1/usage', query).then(allNamed);
  }

  refreshAccounts(query: Api.AccountsQuery = {}): Promise<Api.Refreshed> {
    return this.send('POST', '/v1/worker-accounts/refresh', query);
  }

  renameAccount(idOrName: string, name: string): Promise<Api.Account> {
    return this.send('PATCH', route`/v1/worker-accounts/${idOrName}`, { name });
  }

  hold(idOrName: string, request: Api.HoldRequest = {}): Promise<Api.Account> {
    return this.send<Api.Account>('PUT', route`/v1/worker-accounts/${idOrName}/hold`, request).then(named);
  }

  release(idOrName: string): Promise<Api.Account> {
    return this.send<Api.Account>('DELETE', route`/v1/worker-accounts/${idOrName}/hold`).then(named);
  }

  changePolicy(idOrName: string, patch: Api.AccountPolicyPatch): Promise<Api.Account> {
    return this.send<Api.Account>('PATCH', route`/v1/worker-accounts/${idOrName}/policy`, patch).then(named);
  }

  history(idOrName: string): Promise<Api.AccountHistory> {
    return this.get(route`/v1/worker-accounts/${idOrName}/history`);
  }

  weekAhead(): Promise<Api.WeekAhead> {
    return this.get('/v1/week-ahead');
  }

  hires(page: Page = {}): Promise<Api.HireList> {
    return this.get('/v1/hires', page);
  }

  hire(request: Api.HireRequest): Promise<Api.Hire> {
    return this.send('POST', '/v1/hires', request);
  }

  renewHire(id: string): Promise<Api.Hire> {
    return this.send('POST', route`/v1/hires/${id}/renew`);
  }

  endHire(id: string): Promise<void> {
    return this.send('DELETE', route`/v1/hires/${id}`);
  }

  submitTask(request: Api.TaskRequest, idempotencyKey?: string): Promise<Api.Task> {
    return this.ask({ method: 'POST', path: '/v1/tasks', body: request, idempotencyKey });
  }

  submitBatch(request: Api.BatchRequest, idempotencyKey?: string): Promise<Api.Batch> {
    return this.ask({ method: 'POST', path: '/v1/batches', body: request, idempotencyKey });
  }

  /** Where the task would go, without submitting it. */
  dryRun(request: Api.TaskRequest): Promise<Api.Placement> {
    return this.send('POST', '/v1/placements', request);
  }

  /** All or nothing. Items that the backlog already has are not added again. */
  submitBacklog(request: Api.BacklogRequest): Promise<Api.Backlog> {
    return this.send('POST', '/v1/backlogs', request);
  }

  /** What would start when and on what, without submitting it. */
  planBacklog(request: Api.BacklogPlanRequest): Promise<Api.BacklogPlan> {
    return this.send('POST', '/v1/backlogs/plan', request);
  }

  tasks(query: Partial<Api.TaskQuery> = {}): Promise<Api.TaskList> {
    return this.get('/v1/tasks', query);
  }

  /** With `waitSeconds`, answers as soon as the task has ended. */
  task(id: string, query: Partial<Api.TaskWaitQuery> = {}, signal?: AbortSignal): Promise<Api.TaskDetail> {
    return this.get(route`/v1/tasks/${id}`, query, signal);
  }

  taskCounts(filter: Api.TaskFilter = {}): Promise<Api.TaskCounts> {
    return this.get('/v1/tasks/counts', filter);
  }

  changeTask(taskId: string, patch: Api.TaskPatch): Promise<Api.Task> {
    return this.send('PATCH', route`/v1/tasks/${taskId}`, patch);
  }

  retryTask(taskId: string): Promise<Api.Retry> {
    return this.send('POST', route`/v1/tasks/${taskId}/retry`);
  }

  replyToTask(taskId: string, request: Api.ReplyRequest): Promise<Api.Task> {
    return this.send('POST', route`/v1/tasks/${taskId}/reply`, request);
  }

  placement(taskId: string, query: Api.PlacementQuery = {}): Promise<Api.Placement> {
    return this.get(route`/v1/tasks/${taskId}/placement`, query);
  }

  log(taskId: string, query: Partial<Api.LogQuery> = {}, signal?: AbortSignal): Promise<Api.LogSlice> {
    return this.get(route`/v1/tasks/${taskId}/log`, query, signal);
  }

  /** The patch of a task's changes, which is empty if it has none. */
  async diff(taskId: string): Promise<string> {
    const { status, text } = await this.transport({ method: 'GET', path: route`/v1/tasks/${taskId}/diff` });
    if (status >= 400) throw new HubRefusal(JSON.parse(text) as Api.Problem);
    return text;
  }

  /** Newest first: the task and the replies that share its worktree. */
  tasksInWorktreeOf(taskId: string): Promise<Api.WorktreeTasks> {
    return this.get(route`/v1/tasks/${taskId}/worktree`);
  }

  cleanWorktrees(request: Api.CleanRequest = {}): Promise<Api.Cleaning> {
    return this.send('POST', '/v1/worktrees/clean', request);
  }

  putArtifact(id: string, chunk: Api.ArtifactChunk): Promise<Api.ArtifactReceipt> {
    return this.send('PUT', route`/v1/artifacts/${id}`, chunk);
  }

  artifact(id: string, query: Api.ArtifactQuery): Promise<Api.ArtifactChunk> {
    return this.get(route`/v1/artifacts/${id}`, query);
  }

  startNow(taskId: string): Promise<Api.Task> {
    return this.send('POST', route`/v1/tasks/${taskId}/start-now`);
  }

  stopTask(taskId: string): Promise<Api.Task> {
    return this.send('POST', route`/v1/tasks/${taskId}/stop`);
  }

  leads(page: Page = {}): Promise<Api.LeadList> {
    return this.get('/v1/leads', page);
  }

  createLead(request: Api.LeadRequest): Promise<Api.IssuedLead> {
    return this.send('POST', '/v1/leads', request);
  }

  removeLead(id: string): Promise<void> {
    return this.send('DELETE', route`/v1/leads/${id}`);
  }

  wakes(leadId: string, query: Partial<Api.WakeQuery> = {}, signal?: AbortSignal): Promise<Api.WakeList> {
    return this.get(route`/v1/leads/${leadId}/wakes`, query, signal);
  }

  /** Answers with the wakes that this call marked, so two readers never both get one. */
  readWakes(leadId: string, request: Api.ReadWakesRequest = {}): Promise<Api.WakeList> {
    return this.send('POST', route`/v1/leads/${leadId}/wakes/read`, request);
  }

  attention(): Promise<Api.Attention> {
    return this.get('/v1/attention');
  }

  digest(query: Api.DigestQuery = {}): Promise<Api.Digest> {
    return this.get('/v1/digest', query);
  }

  runRound(): Promise<Api.Round> {
    return this.send<Api.Round>('POST', '/v1/rounds').then(wholeRound);
  }

  latestRound(): Promise<Api.Round> {
    return this.get<Api.Round>('/v1/rounds/latest').then(wholeRound);
  }

  /** The fleet as a round would see it now, without running one. */
  previewRound(query: { since?: string } = {}): Promise<Api.Round> {
    return this.get<Api.Round>('/v1/rounds/now', query).then(wholeRound);
  }

  webhooks(page: Page = {}): Promise<Api.WebhookList> {
    return this.get('/v1/webhooks', page);
  }

  createWebhook(request: Api.WebhookRequest): Promise<Api.IssuedWebhook> {
    return this.send('POST', '/v1/webhooks', request);
  }

  /** Sends one sample message now; `lastError` in the answer says how it went. */
  testWebhook(id: string): Promise<Api.Webhook> {
    return this.send('POST', route`/v1/webhooks/${id}/test`);
  }

  removeWebhook(id: string): Promise<void> {
    return this.send('DELETE', route`/v1/webhooks/${id}`);
  }

  private get<Answer>(path: string, query: Query = {}, signal?: AbortSignal): Promise<Answer> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) search.set(name, String(value));
    }
    return this.ask({ method: 'GET', path: search.size > 0 ? `${path}?${search.toString()}` : path, signal });
  }

  private send<Answer>(method: HubRequest['method'], path: string, body?: unknown): Promise<Answer> {
    return this.ask({ method, path, body });
  }

  private async ask<Answer>(request: HubRequest): Promise<Answer> {
    const { status, text } = await this.transport(request);
    const answer: unknown = text === '' ? undefined : JSON.parse(text);
    if (status >= 400) throw new HubRefusal(answer as Api.Problem);
    return answer as Answer;
  }
}
