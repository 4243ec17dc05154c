import type { Reply } from './reply.js';

/** A made-up subscription. Change its fields at any time: the mocks answer from them. */
export interface MockAccount {
  harness: 'claude' | 'codex';
  /** Also its token, and the stem of its ids and email. */
  name: string;
  plan: string;
  sessionPercent: number;
  weekPercent: number;
  sessionResetsAt: Date;
  weekResetsAt: Date;
  /** Of Fable, or of gpt-reserve. */
  modelWeekPercent: number;
  /** Its tokens are refused, and cannot be refreshed. */
  revoked: boolean;
  /** Answers every model request, or only those for one model, in place of any script. */
  refusal?: Reply & { model?: string };
  /** Laid over the usage route's body. */
  usageFields?: object;
  /** What the usage route answers. */
  usageStatus: number;
  usageReads: number;
}

/** One answer of the model. */
export type ModelStep =
  | { say: string; stopReason?: string }
  | { shell: string }
  /** Any of the CLI's own tools. */
  | { tool: string; namespace?: string; input: object }
  | { reply: Reply }
  | { mcp: { server: string; tool: string; input: object } }
  /** `usage-limit` fills the account's session, and `unauthorized` revokes it. */
  | { fail: 'rate-limit' | 'overload' | 'usage-limit' | 'unauthorized' };

/** A function may wait, or never answer. */
export type ScriptedStep = ModelStep | ((request: ModelRequest) => ModelStep | Promise<ModelStep>);

export interface ModelRequest {
  account: MockAccount;
  /** The whole conversation so far, tool results included, as JSON. */
  body: string;
}

/** Stands in for both vendors' models. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** The answer to a question, which is a request that offers no tools to work with. */
  answer = '{}';
  private readonly scripts: { marker: string; steps: ScriptedStep[] }[] = [];

  /**
   * A conversation that contains the marker takes these steps, one a request, and then repeats the last.
   * Where several markers appear, the latest script wins. Without any, the model says "ok".
   */
  script(marker: string, ...steps: ScriptedStep[]): void {
    this.scripts.unshift({ marker, steps });
  }

  requestsWith(marker: string): ModelRequest[] {
    return this.requests.filter(({ body }) => body.includes(marker));
  }

  async respond(request: ModelRequest, offersTools: boolean): Promise<ModelStep> {
    const { account, body } = request;
    this.requests.push(request);
    const { refusal } = account;
    if (refusal && JSON.parse(body).model.includes(refusal.model ?? '')) return { reply: refusal };
    if (account.sessionPercent >= 100 || account.weekPercent >= 100) return { fail: 'usage-limit' };
    if (!offersTools) return { say: this.answer };

    const steps = this.scripts.find(({ marker }) => body.includes(marker))?.steps ?? [{ say: 'ok' }];
    const next = steps.length > 1 ? steps.shift()! : steps[0]!;
    const step = typeof next === 'function' ? await next(request) : next;
    if ('fail' in step && step.fail === 'usage-limit') account.sessionPercent = 100;
    if ('fail' in step && step.fail === 'unauthorized') account.revoked = true;
    return step;
  }
}

export function epochSeconds(date: Date): number {
  return Math.floor(date.getTime() / 1000);
}
