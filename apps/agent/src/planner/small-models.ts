import { type Answer, askEndpoint, type Question } from '@leeway/harness';
import type { ProfileReport, TokenUse, Work } from '@leeway/protocol';
import { PLANNER } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { Clock } from '../platform/clock.js';
import { MachineConfig } from '../platform/machine-config.js';
import { EndpointSpending } from './endpoint-spending.js';

const CHARACTERS_PER_TOKEN = 4;

export type PromptWork = Exclude<Work, { kind: 'command' }>;
export type SmallModel = (question: Question) => Promise<Answer>;

/** Who may be asked about a batch: the endpoint that the owner chose, or else the batch's own provider. */
@Injectable()
export class SmallModels {
  constructor(
    private readonly config: MachineConfig,
    private readonly accounts: AccountsService,
    private readonly spending: EndpointSpending,
    private readonly clock: Clock,
  ) {}

  pick(works: readonly PromptWork[], isPrivate: boolean): SmallModel | undefined {
    const { planner, endpoints } = this.config.current;
    // A private batch is shown only to a model on this machine, or to a provider that will see all of it anyway.
    const mayShow = (provider: string): boolean => !isPrivate || works.every((work) => whoSees(work) === provider);
    const endpoint = (name: string): SmallModel | undefined =>
      endpoints[name]?.local || mayShow(`endpoint:${name}`) ? this.onEndpoint(name) : undefined;
    const own = (work: PromptWork): SmallModel | undefined => {
      if (work.kind === 'endpoint') return endpoint(work.endpoint);
      return mayShow(whoSees(work)) ? this.onAccount(work) : undefined;
    };
    return (planner.endpoint === undefined ? undefined : endpoint(planner.endpoint)) ?? works.map(own).find(Boolean);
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

function whoSees(work: PromptWork): string {
  return work.kind === 'endpoint' ? `endpoint:${work.endpoint}` : `account:${work.accountId}`;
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
