import { VERSION } from '@leeway/home/version';
import { Command } from 'commander';
import { reportFailure } from './failure.js';
import { VERBS } from './verb-table.js';

function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`;
}

/** With the one verb that is named. Otherwise with a list of them all, and none loaded. */
export async function buildProgram(named: string | undefined): Promise<Command> {
  const program = new Command('leeway')
    .description('Spread Claude Code and Codex work over your machines and subscriptions.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      examplesHelp(['leeway up', 'leeway usage', 'leeway run "Fix the login bug"', 'leeway help run']),
    );

  const verbs = Object.entries(VERBS);
  const chosen = verbs.find(([name]) => name === named);
  for (const [name, verb] of chosen ? [chosen] : verbs) {
    const command = program.command(name, { hidden: verb.group === null }).description(verb.summary);
    if (verb.group) command.helpGroup(`${verb.group}:`);
    if (!chosen) continue;
    const definition = await verb.load();
    command.showHelpAfterError(`(see leeway help ${name})`).addHelpText('afterAll', examplesHelp(definition.examples));
    definition.define(command);
  }
  return program
    .commandsGroup('Upkeep:')
    .helpCommand('help [command]', 'Explain a command, with examples')
    .showHelpAfterError('(see leeway help)');
}

/** `help machines drain` is `machines drain --help`, and a mistyped verb gets the usual suggestion. */
function helpAsFlag(words: string[]): string[] {
  const [first = 'help', topic, ...rest] = words;
  if (first !== 'help') return words;
  if (topic === undefined) return ['--help'];
  return Object.hasOwn(VERBS, topic) ? [topic, ...rest, '--help'] : [topic];
}

export async function runProgram(words: string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // The reader has had enough, as in `leeway logs ID | head`.
    if (error.code === 'EPIPE') process.exit();
    throw error;
  });
  try {
    const asked = helpAsFlag(words);
    await (await buildProgram(asked[0])).parseAsync(asked, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}
