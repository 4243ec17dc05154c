import type { Concern } from '@leeway/protocol';
import { colours } from '../terminal/colours.js';
import { paragraph, type Screen } from '../terminal/layout.js';
import { dotted } from '../terminal/words.js';

/** Nothing at all when it has no lines. */
export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', colours.bold(title), ...lines] : [];
}

export function andMore(count: number): string[] {
  return count > 0 ? [colours.dim(`  and ${count} more`)] : [];
}

export function attentionLines(concerns: readonly Concern[], screen: Screen): string[] {
  return concerns.flatMap(({ tone, subject, trouble, words }) => {
    const paint = tone === 'danger' ? colours.red : colours.yellow;
    return [...paragraph(paint('  ! '), dotted(subject, trouble), screen), ...paragraph('    ', words, screen)];
  });
}
