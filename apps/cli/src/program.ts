import { VERSION } from '@leeway/home/version';
import { Command } from 'commander';
import { reportFailure } from './failure.js';
import { VERBS } from './verb-table.js';

function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`;
}

/** Lists every verb, and loads the definitions of only those named. */
export async function buildProgram(loaded: readonly string[]): Promise<Command> {
  const program = new Command('leeway')
    .description('Spread Claude Code and Codex work over your machines and subscriptions.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      examplesHelp(['leeway up', 'leeway usage', 'leeway run "Fix the login bug"', 'leeway help run']),
    );

  for (const [name, verb] of Object.entries(VERBS)) {
    const command = program.command(name, { hidden: verb.group === null }).description(verb.summary);
    if (verb.group) command.helpGroup(`${verb.group}:`);
    if (!loaded.includes(name)) continue;
    const definition = await verb.load();
    command.showHelpAfterError(`(see leeway help ${name})`).addHelpText('afterAll', examplesHelp(definition.examples));
    definition.define(command);
  }
  return program
    .commandsGroup('Upkeep:')
    .helpCommand('help [command]', 'Explain a command, with examples')
    .showHelpAfterError('(see leeway help)');
}

export async function runProgram(words: string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // The reader has had enough, as in `leeway logs ID | head`.
    if (error.code === 'EPIPE') process.exit();
    throw error;
  });
  try {
    const program = await buildProgram(words[0] === 'help' ? words.slice(1, 2) : words.slice(0, 1));
    await program.parseAsync(words.length > 0 ? words : ['--help'], { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}
