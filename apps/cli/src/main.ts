#!/usr/bin/env node
import { readFileSync } from 'fs';
import { Script } from 'vm';
import quickVerbs from './quick-verbs.json' with { type: 'json' };

type Program = Pick<typeof import('./program.js'), 'runProgram'>;
type WrappedProgram = (module: { exports?: Program }, require: NodeJS.Require) => void;

/** Each is built beside this file. This one has every verb. */
const WHOLE_PROGRAM = './program.mjs';
/** A script for each verb that other programs run again and again. */
const QUICK_PROGRAMS = `${__dirname}/quick`;
/** With only what an agent needs, since one stays in memory on every machine. */
const AGENT_PROGRAM = './agent.js';

/** The flags of a quick verb that bring in large libraries. */
const NEEDS_WHOLE_PROGRAM = /^--(local|from)(=|$)/;

/** An agent mostly waits, so it trades the optimising compilers and a roomy heap for 10 MB less memory. */
const AGENT_V8_FLAGS = '--optimize-for-size --no-opt --no-sparkplug --semi-space-growth-factor=1';

/** The bin is built as CommonJS. `createRequire` would load Node's ES module loader for nothing. */
const load = require;

function loadAgent(): Program {
  (load('node:v8') as typeof import('node:v8')).setFlagsFromString(AGENT_V8_FLAGS);
  return load(AGENT_PROGRAM) as Program;
}

/** Compiling would take a third of its time, so the build did that. Another version of Node compiles it afresh. */
function loadQuick(verb: string): Program {
  const filename = `${QUICK_PROGRAMS}/${verb}.js`;
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: readFileSync(`${filename}.cache`),
  });
  const module: { exports?: Program } = {};
  (script.runInThisContext() as WrappedProgram)(module, load);
  return module.exports as Program;
}

function isQuick(verb: string, rest: string[]): boolean {
  // Its script has no parser, which only `--help` or a mistake would need.
  if (verb === 'statusline') return rest.length === 0;
  return quickVerbs.includes(verb) && !rest.some((word) => NEEDS_WHOLE_PROGRAM.test(word));
}

function loadProgram([verb = '', ...rest]: string[]): Promise<Program> {
  if (verb === 'agent') return Promise.resolve(loadAgent());
  return isQuick(verb, rest) ? Promise.resolve(loadQuick(verb)) : (import(WHOLE_PROGRAM) as Promise<Program>);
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
