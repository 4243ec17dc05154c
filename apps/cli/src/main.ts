#!/usr/bin/env node
import { readFileSync } from 'fs';
import { createRequire } from 'module';
import { Script } from 'vm';
import quickVerbs from './quick-verbs.json' with { type: 'json' };

type Program = typeof import('./quick-program.js');
type WrappedProgram = (module: { exports?: Program }, require: NodeJS.Require) => void;

/** Each is built beside this file. This one has every verb. */
const WHOLE_PROGRAM = './program.mjs';
const QUICK_PROGRAM = `${__dirname}/quick.js`;
/** With only what an agent needs, since one stays in memory on every machine. */
const AGENT_PROGRAM = './agent.js';

/** The flags of a quick verb that bring in large libraries. */
const NEEDS_WHOLE_PROGRAM = /^--(local|from)(=|$)/;

/** An agent mostly waits, so it trades the optimising compilers and a roomy heap for 10 MB less memory. */
const AGENT_V8_FLAGS = '--optimize-for-size --no-opt --no-sparkplug --semi-space-growth-factor=1';

function loadAgent(): Program {
  const load = createRequire(__filename);
  (load('node:v8') as typeof import('node:v8')).setFlagsFromString(AGENT_V8_FLAGS);
  return load(AGENT_PROGRAM) as Program;
}

/** Compiling would take a third of its time, so the build did that. Another version of Node compiles it afresh. */
function loadQuick(): Program {
  const options = { filename: QUICK_PROGRAM, cachedData: readFileSync(`${QUICK_PROGRAM}.cache`) };
  const module: { exports?: Program } = {};
  const run = new Script(readFileSync(QUICK_PROGRAM, 'utf8'), options).runInThisContext() as WrappedProgram;
  run(module, createRequire(__filename));
  return module.exports as Program;
}

function loadProgram(words: string[]): Promise<Program> {
  if (words[0] === 'agent') return Promise.resolve(loadAgent());
  const isQuick = quickVerbs.includes(words[0] ?? '') && !words.some((word) => NEEDS_WHOLE_PROGRAM.test(word));
  return isQuick ? Promise.resolve(loadQuick()) : (import(WHOLE_PROGRAM) as Promise<Program>);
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
