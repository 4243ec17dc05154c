import type { Command } from 'commander';
import type { Finding } from '../doctor/finding.js';
import { jsonOption } from '../options.js';
import { colours } from '../terminal/colours.js';
import { currentScreen, table } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

const MARKS = { ok: colours.green('ok'), warning: colours.yellow('warn'), problem: colours.red('FAIL') };

export const examples = ['leeway doctor'];

function findingsView({ findings }: { findings: Finding[] }): string[] {
  const rows = findings.flatMap((finding) => [
    [MARKS[finding.level], finding.subject, finding.words],
    ...(finding.level !== 'ok' && finding.fix ? [['', '', colours.bold(finding.fix)]] : []),
  ]);
  return table(rows, currentScreen());
}

export function define(command: Command): void {
  command.addOption(jsonOption()).action(async (options: JsonOption) => {
    const findings = await withProgress('Checking', async () => (await import('../doctor/examine.js')).examine());
    show({ findings }, options, findingsView);
    if (findings.some(({ level }) => level === 'problem')) process.exitCode = 1;
  });
}
