import { colours } from '../terminal/colours.js';

/** Each command is alone on its line, so that it can be copied whole. */
export function welcomeLines(link: string, steps: [purpose: string, command: string][]): string[] {
  return [
    '',
    `${colours.bold('Console')} (this link signs in once):`,
    `  ${colours.cyan(link)}`,
    '',
    colours.bold('Next, in another terminal:'),
    ...steps.flatMap(([purpose, command]) => [colours.dim(`  # ${purpose}`), `  ${command}`]),
    '',
  ];
}
