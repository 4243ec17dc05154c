import { mkdir, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CommandLine,
  type Harness,
  NOTE_VARIABLE,
  type Registration,
  type TerminalRequest,
} from '@leeway/harness';
import { homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import { headlineWords } from '@leeway/protocol';
import { runInForeground } from '../foreground.js';
import { keptView } from '../kept-view.js';
import { isAttended } from '../terminal/keys.js';
import { note } from '../terminal/output.js';
import { keepingTerminal } from '../terminal/restore.js';
import { freshStartPrompt } from './fresh-start.js';
import type { LaunchedLead } from './lead.js';
import { type Interruption, liftsAtMs, Lookout } from './lookout.js';
import { type OfferChoice, limitWords, offerFreshStart, offerMove } from './offers.js';
import type { Seat, Seats } from './seats.js';
import { watchTurns } from './turns.js';

const GO_ON = 'A usage limit stopped you, and you have room again. Go on where you left off.';
const CLOSING_CHECKS = 50;
const CLOSING_CHECK_MS = 100;

/** How one run of the harness begins. */
export type Start = Pick<TerminalRequest, 'line' | 'cwd' | 'resume' | 'verbatim' | 'readable'> & {
  quietUntilMs?: number;
};

interface Surroundings {
  harness: Harness;
  lead: LaunchedLead;
  seats: Seats;
  registration: Registration;
  autoMove: boolean;
}

export function announce({ accountId, caveat, name, reason }: Seat): void {
  const view = keptView(process.env);
  const headline = view && !caveat ? view.accounts.find(({ id }) => id === accountId)?.headline : undefined;
  if (caveat) note(caveat);
  note(`Using ${name}${headline ? ` (${headlineWords(headline, Date.now())})` : ''}: ${reason}`);
}

/** One conversation in this terminal, through as many runs of the harness as its moves take. */
export class TerminalSession {
  private readonly spent = new Map<string, number>();

  constructor(
    private seat: Seat,
    private readonly around: Surroundings,
  ) {}

  /** Resolves to the harness's exit status. */
  async hold(first: Start): Promise<number> {
    try {
      for (let start = first; ;) {
        const { status, interruption, lookout } = await this.run(start);
        const next = interruption && (await this.afterInterruption(interruption, start, lookout));
        if (next) start = next;
        else return await this.finish(lookout, start.line, interruption ? 0 : status);
      }
    } finally {
      await this.leave(this.seat);
    }
  }

  private async run(start: Start): Promise<{ status: number; interruption: Interruption | null; lookout: Lookout }> {
    const { seat, spent } = this;
    const { harness, lead, seats, registration } = this.around;
    const { conversations } = harness;
    const { profile } = seat;
    const source = start.resume?.conversation;
    const isOnTrial = source !== undefined && source.profile.folder !== profile.folder;
    if (isOnTrial) {
      await conversations.carry(source, profile).catch((cause: unknown) => {
        throw new UserError(
          `The conversation cannot be copied to ${profile.folder}, and is unchanged: ${(cause as Error).message}`,
        );
      });
    }
    const scratchFolder = homePaths(process.env).launchFolder;
    await mkdir(scratchFolder, { recursive: true, mode: 0o700 });
    const noteFile = join(scratchFolder, `${process.pid}.note`);
    await rm(noteFile, { force: true });
    const { program, args, env } = await conversations.launch({ ...start, profile, registration, scratchFolder });

    const lookout = new Lookout({
      harness,
      lead,
      seats,
      seat,
      spent,
      isOnTrial,
      cwd: start.cwd,
      quietUntilMs: start.quietUntilMs ?? 0,
    });
    const resumed =
      source && !start.resume?.fork
        ? { id: source.id, file: join(profile.folder, relative(source.profile.folder, source.file)) }
        : undefined;
    const [stop, ended] = [new AbortController(), new AbortController()];
    const sightings = watchTurns(conversations, { noteFile, resumed, sinceMs: Date.now() }, ended.signal);
    const isFullScreen = start.line.kind === 'terminal' && isAttended();
    const place = { cwd: start.verbatim ? undefined : start.cwd, stop: stop.signal };
    const runHarness = (): Promise<number> =>
      runInForeground(program, args, { ...env, LEEWAY_SESSION_ID: lead.sessionId, [NOTE_VARIABLE]: noteFile }, place);
    const running = (isFullScreen ? keepingTerminal(runHarness) : runHarness()).finally(() => ended.abort());

    let interruption: Interruption | null = null;
    for await (const sighting of sightings) {
      // Nothing that goes wrong here is a reason to end the person's session.
      await lookout.see(sighting).catch(() => undefined);
      if (!isFullScreen || ended.signal.aborted) continue;
      interruption = await lookout.interruptionAt(sighting.turn).catch(() => null);
      if (interruption) break;
    }
    stop.abort();
    const status = await running;
    await rm(noteFile, { force: true });
    return { status, interruption, lookout };
  }

  /** Null if the person wants no more. */
  private async afterInterruption(
    interruption: Interruption,
    { line, cwd }: Start,
    lookout: Lookout,
  ): Promise<Start | null> {
    const { harness, lead, autoMove } = this.around;
    const { conversation } = interruption;
    const goOn = (prompt?: string): Start => ({
      cwd,
      line: { ...line, onceOnly: [], prompt },
      resume: { conversation, fork: false },
    });
    await this.untilClosed(conversation.id);

    if (interruption.cause === 'refusal') {
      note(`${this.seat.name} did not accept the moved conversation: ${interruption.reason}`);
      const answer = autoMove ? 'accept' : await offerFreshStart(this.seat);
      if (answer !== 'accept') return answer === 'quit' ? null : goOn();
      const prompt = await freshStartPrompt(harness.conversations, conversation, lead.folder);
      return { ...goOn(prompt), resume: undefined, readable: lead.folder };
    }

    const { turn } = interruption;
    note(limitWords(this.seat, turn));
    const target = autoMove ? interruption.target : await this.offerUntilTaken(interruption, lookout);
    if (target === 'quit') return null;
    if (target === 'lifted') return goOn(GO_ON);
    if (target === 'stay') return { ...goOn(), quietUntilMs: liftsAtMs(turn) };
    if (!target) return goOn();
    const from = this.seat;
    this.seat = target;
    announce(target);
    await this.leave(from);
    return goOn(GO_ON);
  }

  /** The question may stand for hours, so it books nothing. Null if no account is left by the time of the answer. */
  private async offerUntilTaken(
    { turn, conversation, target }: Extract<Interruption, { cause: 'limit' }>,
    lookout: Lookout,
  ): Promise<Seat | Exclude<OfferChoice, 'accept'> | null> {
    const liftsAt = this.around.harness.conversations.goesOnAtReset ? turn.limit.resetsAt : undefined;
    for (let offered: Seat | null = target; offered; offered = await lookout.otherSeat(turn, conversation)) {
      await offered.release();
      const answer = await offerMove(this.seat, offered, liftsAt);
      if (answer !== 'accept') return answer;
      const taken = await lookout.otherSeat(turn, conversation, offered.accountId);
      if (taken) return taken;
      note(`${offered.name} can no longer take over. ${lookout.shortfall ?? ''}`);
    }
    return null;
  }

  /** A launcher script may end a moment before the harness that it started. */
  private async untilClosed(id: string): Promise<void> {
    for (let checks = 0; await this.around.harness.conversations.isOpen(this.seat.profile, id); checks++) {
      if (checks === CLOSING_CHECKS) throw new UserError('The session has not closed, so it stays where it is.');
      await sleep(CLOSING_CHECK_MS);
    }
  }

  private async finish(lookout: Lookout, { kind }: CommandLine, status: number): Promise<number> {
    const { limit, shortfall } = lookout;
    if (limit && shortfall) note(`${limitWords(this.seat, limit)} No other account could take over. ${shortfall}`);
    const conversation =
      limit !== undefined || (kind === 'terminal' && isAttended()) ? await lookout.conversation() : undefined;
    const { name, conversations } = this.around.harness;
    if (conversation)
      note(
        `To go on with it on the best account: leeway launch ${name} -- ${conversations.resumeWord} ${conversation.id}`,
      );
    return status;
  }

  private async leave(seat: Seat): Promise<void> {
    await Promise.all([seat.release(), this.around.lead.readAgain(seat.profile)]);
  }
}
