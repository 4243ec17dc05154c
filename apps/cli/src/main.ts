#!/usr/bin/env node
// Imports nothing up front, so that a Node too old to parse the rest still gets this far.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major > 20 || (major === 20 && minor >= 19)) {
  void import('./program.js').then(({ runProgram }) => runProgram(process.argv.slice(2)));
} else {
  console.error(
    `Leeway needs Node 20.19 or newer and this is ${process.version}: install one from https://nodejs.org.`,
  );
  process.exitCode = 1;
}
