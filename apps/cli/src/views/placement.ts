import type { Candidate, Placement, Task } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { waitingLine } from '@leeway/protocol/waiting-line';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, table } from '../terminal/layout.js';
import { dotted } from '../terminal/words.js';
import { taskLines } from './tasks.js';

const VERDICTS: Record<Candidate['verdict'], string> = {
  chosen: colours.green('chosen'),
  possible: 'possible',
  'ruled-out': colours.dim('ruled out'),
};

function candidateLines(candidates: Candidate[], screen: Screen): string[] {
  const rows = candidates.map(({ verdict, machine, account, accountName = account, reason }) => [
    VERDICTS[verdict],
    clip(accountName ? `${accountName}@${machine}` : machine, 28),
    reason,
  ]);
  return rows.length > 0 ? ['', ...table(rows, screen)] : [];
}

export function dryRunView(
  { machine, accountChoice, waiting, candidates, decidedBy }: Placement,
  screen: Screen,
): string[] {
  const account = accountChoice ? `, with the ${accountChoice.harness} account ${accountNameOf(accountChoice)}` : '';
  const verdict = waiting
    ? `It would wait: ${waitingLine(waiting, screen.nowMs)}`
    : machine
      ? `It would go to ${machine}${account}${decidedBy ? `: ${decidedBy}` : ''}.`
      : 'No machine can run it.';
  return [...paragraph('', verdict, screen), ...candidateLines(candidates, screen)];
}

export function whyView({ task, placement }: { task: Task; placement: Placement }, screen: Screen): string[] {
  const { weight, minutes, uses, touches, by } = task.estimate;
  const estimate = dotted(
    weight,
    `about ${minutes} min`,
    uses.length > 0 && `uses ${uses.join(', ')}`,
    touches.length > 0 && `changes ${touches.join(', ')}`,
  );
  const attempts = task.attempts.map(
    ({ number, machine, accountChoice, outcome, reason, startedAt, decidedBy, tokens }) => [
      `Attempt ${number}`,
      dotted(
        accountChoice ? `${accountNameOf(accountChoice)}@${machine}` : machine,
        outcome ?? (startedAt ? 'running' : 'not started'),
        reason,
        tokens && `${tokens.input + tokens.cachedInput} tokens in, ${tokens.output} out`,
        decidedBy && `placed there since ${decidedBy}`,
      ),
    ],
  );
  const facts = [
    ['Estimate', `${estimate} (by the ${by})`],
    ...(task.accountChoice ? [['Account', task.accountChoice.reason]] : []),
    ...attempts,
  ];
  return [...taskLines(task, screen), '', ...table(facts, screen), ...candidateLines(placement.candidates, screen)];
}
