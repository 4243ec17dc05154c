import { type Answer, askEndpoint, type Question } from '@leeway/harness';
import { realFolder } from '@leeway/home/real-folder';
import { sourceFolderOf } from '@leeway/home/worktree-paths';
import type { Assignment, ProfileReport, TokenUse, Work } from '@leeway/protocol';
import { PLANNER } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { AgentOptions } from '../platform/agent-options.js';
import { Clock } from '../platform/clock.js';
import { fenceHere, type Viewer } from '../platform/fences.js';
import { MachineConfig } from '../platform/machine-config.js';
import { EndpointSpending } from './endpoint-spending.js';

const CHARACTERS_PER_TOKEN = 4;

export type PromptPart = Assignment & { work: Exclude<Work, { kind: 'command' }> };
export type SmallModel = (question: Question) => Promise<Answer>;

/** Who may be asked about a batch: the endpoint that the owner chose, or else the batch's own provider. */
@Injectable()
export class SmallModels {
  constructor(
    private readonly config: MachineConfig,
    private readonly accounts: AccountsService,
    private readonly spending: EndpointSpending,
    private readonly clock: Clock,
    private readonly options: AgentOptions,
  ) {}

  pick(parts: readonly PromptPart[]): SmallModel | undefined {
    const { endpoint } = this.config.current.planner;
    const chosen: Extract<Viewer, { kind: 'endpoint' }>[] =
      endpoint === undefined ? [] : [{ kind: 'endpoint', endpoint }];
    return [...chosen, ...parts.map(({ work }) => work)]
      .filter((viewer) => this.maySee(viewer, parts))
      .map((viewer) => (viewer.kind === 'endpoint' ? this.onEndpoint(viewer.endpoint) : this.onAccount(viewer)))
      .find(Boolean);
  }

  /** A private batch is shown only to a model on this machine, or to a provider that will see all of it anyway. */
  private maySee(viewer: Viewer, parts: readonly PromptPart[]): boolean {
    const config = this.config.current;
    if (viewer.kind === 'endpoint' && config.endpoints[viewer.endpoint]?.local) return true;
    const isPrivate = parts.some((part) => part.private ?? part.lead?.private);
    if (isPrivate && parts.some(({ work }) => nameOf(work) !== nameOf(viewer))) return false;
    const fences = parts.flatMap((part) => part.fences ?? []);
    return parts.every(
      ({ cwd }) => !fenceHere(fences, viewer, sourceFolderOf(this.options.env, realFolder(cwd) ?? cwd), config),
    );
  }

  private onEndpoint(name: string): SmallModel | undefined {
    const endpoint = this.config.current.endpoints[name];
    if (!endpoint || this.spending.isOverBudget(name)) return undefined;
    const { url, key, model, plannerModel } = endpoint;
    return async (question) => {
      const answer = await askEndpoint({ url, apiKey: key, model: plannerModel ?? model }, question);
      if (answer.ok) this.spending.record(name, answer.tokens ?? guessedTokens(question, answer.text));
      return answer;
    };
  }

  private onAccount({ harness, profileLabel }: Extract<Work, { kind: 'harness' }>): SmallModel | undefined {
    const found = this.accounts.find(harness, profileLabel);
    if (!found || !hasQuotaToSpare(found.report, this.clock.wallMs())) return undefined;
    const model = this.config.current.planner.models[harness];
    return (question) => this.accounts.harnesses[harness].ask(found.profile, { ...question, model });
  }
}

function nameOf(viewer: Viewer): string {
  return viewer.kind === 'endpoint' ? `endpoint:${viewer.endpoint}` : `account:${viewer.accountId}`;
}

function hasQuotaToSpare({ usable, usage }: ProfileReport, nowMs: number): boolean {
  const nearlyUsedUp = usage?.windows.some(
    ({ usedPercent, resetsAt }) =>
      (usedPercent ?? 0) >= PLANNER.nearlyUsedUpPercent && (resetsAt === null || Date.parse(resetsAt) > nowMs),
  );
  return usable && !usage?.blocked && !nearlyUsedUp;
}

/** An endpoint that does not say what it used still counts against its budget. */
function guessedTokens({ instructions, text }: Question, answer: string): TokenUse {
  const input = (instructions.length + text.length) / CHARACTERS_PER_TOKEN;
  return { input, cachedInput: 0, output: answer.length / CHARACTERS_PER_TOKEN };
}
