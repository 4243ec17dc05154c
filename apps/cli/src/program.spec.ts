import { buildProgram } from './program.js';
import { VERBS } from './verb-table.js';

it.each(Object.keys(VERBS))('%s has help with an example, and every flag in its examples exists', async (name) => {
  const command = (await buildProgram(name)).commands.find((each) => each.name() === name)!;
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help).toMatch(new RegExp(`Examples:[^]*leeway ${name}\\b`));

  const known = [command, ...command.commands].flatMap(({ options }) => options.map(({ long }) => long));
  const { examples } = await VERBS[name].load();
  const used = examples.flatMap((example) => example.split(' -- ')[0].match(/(?<= )--[a-z-]+/g) ?? []);
  expect(known).toEqual(expect.arrayContaining(used));
});
