// Loaded into a hub or an agent ahead of its own code, so that the product itself needs no switch for faults.
import childProcess from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';

const skewFile = join(process.env.HOME, 'skew-ms');
const dieFile = join(process.env.HOME, 'die-before-spawn');

let skewMs = 0;
const readSkew = () => (skewMs = existsSync(skewFile) ? Number(readFileSync(skewFile, 'utf8')) : 0);
readSkew();
setInterval(readSkew, 100).unref();

const trueNow = Date.now;
Date.now = () => trueNow() + skewMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, given, newTarget) =>
    Reflect.construct(target, given.length > 0 ? given : [Date.now()], newTarget),
});

const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  // Only a task's process gets an attempt's id, which by now is in the journal.
  if (options?.env?.LEEWAY_ATTEMPT_ID && existsSync(dieFile)) {
    rmSync(dieFile);
    process.kill(process.pid, 'SIGKILL');
  }
  return spawn(program, args, options);
};
syncBuiltinESMExports();
