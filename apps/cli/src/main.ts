#!/usr/bin/env node
import quickVerbs from './quick-verbs.json' with { type: 'json' };

type Program = typeof import('./program.js');

/** Built beside this file, with every verb. This file holds only those that scripts run again and again. */
const WHOLE_PROGRAM = './program.mjs';

function loadProgram(words: string[]): Promise<Program> {
  const isQuick = quickVerbs.includes(words[0] ?? '') && !words.includes('--local');
  return isQuick ? import('./program.js') : (import(WHOLE_PROGRAM) as Promise<Program>);
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major > 20 || (major === 20 && minor >= 19)) {
  const words = process.argv.slice(2);
  void loadProgram(words).then(({ runProgram }) => runProgram(words));
} else {
  console.error(
    `Leeway needs Node 20.19 or newer and this is ${process.version}: install one from https://nodejs.org.`,
  );
  process.exitCode = 1;
}
