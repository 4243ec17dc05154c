import type { Command } from 'commander';
import { connect } from '../connect.js';
import { followLog, noteEnd } from '../following.js';
import { PatientHub } from '../patient-hub.js';
import { note } from '../terminal/output.js';
import { plainText } from '../terminal/plain.js';

export const examples = ['leeway logs TASK', 'leeway logs TASK --follow'];

async function printLogSoFar(id: string): Promise<void> {
  const hub = await connect();
  let slice = await hub.log(id);
  if (slice.text === '') note(slice.complete ? 'It printed nothing.' : 'Nothing yet. Add --follow to wait for it.');
  for (; slice.text !== ''; slice = await hub.log(id, { offset: slice.nextOffset }))
    process.stdout.write(plainText(slice.text));
}

export function define(command: Command): void {
  command
    .argument('<task>', 'its id')
    .option('-f, --follow', 'keep printing until it ends, and fail unless it is done')
    .action(async (id: string, { follow }: { follow?: boolean }) => {
      if (follow) noteEnd(await followLog(new PatientHub(), id));
      else await printLogSoFar(id);
    });
}
