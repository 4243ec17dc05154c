import { fenceAgainst } from '@leeway/allocation/fences';
import { asFenced } from '@leeway/client/hire-here';
import { realFolder } from '@leeway/home/real-folder';
import type { KeptView, Reading, UsageWindow, WorkUnderWay } from '@leeway/protocol';
import { headlineWords } from '@leeway/protocol/account-words';
import { durationWords, MINUTE_MS } from '@leeway/protocol/durations';
import { plainLine } from '../terminal/plain.js';
import { counted, dotted } from '../terminal/words.js';

/** An agent that is up and has its hub asks more often than this. */
const UNHEARD_AFTER_MS = 6 * MINUTE_MS;

type Account = KeptView['accounts'][number];

export interface Sight {
  profileFolder: string;
  cwd: string | undefined;
  /** What the hub knows the session's lead by. */
  sessionId: string | undefined;
  reading: Reading | null;
  view: KeptView | null;
  nowMs: number;
  warn: (text: string) => string;
}

const real = (folder: string): string => realFolder(folder) ?? folder;

function accountOf({ view, profileFolder }: Sight): Account | undefined {
  const profile = view?.profiles.find(({ folder }) => real(folder) === real(profileFolder));
  return view?.accounts.find(
    ({ harness, profileLabels }) => harness === profile?.harness && profileLabels.includes(profile.label),
  );
}

/** Those that are still running, from whichever reading is the newer. */
function windowsOf({ reading, nowMs }: Sight, account: Account | undefined): UsageWindow[] {
  const known = account?.usage;
  const newer = known && (!reading || Date.parse(known.observedAt) > Date.parse(reading.observedAt)) ? known : reading;
  return (newer?.windows ?? []).filter(({ model, resetsAt }) => !model && (!resetsAt || Date.parse(resetsAt) > nowMs));
}

function trouble(windows: UsageWindow[], account: Account | undefined, nowMs: number): string | undefined {
  const benches = (account?.benches ?? []).filter(({ model, until }) => !model && Date.parse(until) > nowMs);
  const full = windows.filter(({ usedPercent }) => (usedPercent ?? 0) >= 100);
  if (full.length + benches.length > 0) {
    const lifts = [...full.flatMap(({ resetsAt }) => resetsAt ?? []), ...benches.map(({ until }) => until)];
    return headlineWords({ kind: 'used-up', at: lifts.sort().at(-1) ?? null }, nowMs);
  }
  return account?.headline.kind === 'runs-out' && Date.parse(account.headline.at) > nowMs - MINUTE_MS
    ? headlineWords(account.headline, nowMs)
    : undefined;
}

function betterThan(own: Account | undefined, { view, cwd }: Sight): Account | undefined {
  return view?.accounts.find(
    (other) =>
      other !== own &&
      other.harness === own?.harness &&
      (other.eligible || other.condition.state === 'draining') &&
      !['runs-out', 'used-up', 'unknown'].includes(other.headline.kind) &&
      !fenceAgainst(view.fences, other.id, { cwd: cwd && asFenced(view.fences, cwd) }),
  );
}

function workWords({ running, waiting }: WorkUnderWay): string {
  const first = running > 0 ? `${counted(running, 'task')} running` : `${counted(waiting, 'task')} waiting`;
  return running > 0 && waiting > 0 ? `${first}, ${waiting} waiting` : first;
}

function taskWords({ tasks: { bySession, inFleet } }: KeptView, sessionId = ''): string | false {
  const own = Object.hasOwn(bySession, sessionId) ? bySession[sessionId] : undefined;
  return own ? workWords(own) : inFleet.running + inFleet.waiting > 0 && `${workWords(inFleet)} in the fleet`;
}

/** "work · session 42% · week 81% · runs out in 10 h, move to side · 2 tasks running" */
export function statusLine(sight: Sight): string {
  const { view, nowMs, warn } = sight;
  const account = accountOf(sight);
  const windows = windowsOf(sight, account);
  const figures = windows.flatMap(({ id, usedPercent }) =>
    usedPercent === null ? [] : plainLine(`${id} ${Math.floor(usedPercent)}%`),
  );
  const warning = trouble(windows, account, nowMs);
  const better = warning && betterThan(account, sight);
  const ageMs = view ? nowMs - view.heardAtMs : 0;
  return dotted(
    account ? plainLine(account.name) : 'Leeway',
    ...(figures.length > 0 ? figures : ['usage unknown']),
    warning && warn(better ? `${warning}, move to ${plainLine(better.name)}` : warning),
    view &&
      (ageMs > UNHEARD_AFTER_MS ? `hub last heard ${durationWords(ageMs)} ago` : taskWords(view, sight.sessionId)),
  );
}
