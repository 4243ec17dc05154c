import type { Command } from 'commander';
import { buildProgram } from '../program.js';
import { print } from '../terminal/output.js';

export const examples = ['leeway complete -- run --har'];

function candidates(program: Command, before: string[], partial: string): readonly string[] {
  const path = before[0] === 'help' ? [] : before;
  const command = path.reduce(
    (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent,
    program,
  );
  const help = command.createHelp();
  const pending = command.options.find((option) => option.required && option.long === before.at(-1));
  if (before.includes('--')) return [];
  if (pending) return pending.argChoices ?? [];
  if (partial.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  return [
    ...help.visibleCommands(command).map((child) => child.name()),
    ...command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices),
  ];
}

export function define(command: Command): void {
  command.argument('[words...]', 'the line so far, ending in the word to complete').action(async (words: string[]) => {
    const [before, partial] = [words.slice(0, -1), words.at(-1) ?? ''];
    const found = candidates(await buildProgram(before[0]), before, partial).filter((word) => word.startsWith(partial));
    if (found.length > 0) print(found);
  });
}
