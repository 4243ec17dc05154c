import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { JsonText } from '../setup/json-text.js';
import { readIfThere } from '../setup/registration.js';

const stateSchema = z.object({ projects: z.record(z.string(), z.object({})).optional() });

function trustPath(folder: string): string[] {
  return ['projects', folder, 'hasTrustDialogAccepted'];
}

function trustedFolder(state: JsonText, folder: string): string | undefined {
  if (state.get(trustPath(folder)) === true) return folder;
  return dirname(folder) === folder ? undefined : trustedFolder(state, dirname(folder));
}

/** The owner has answered for this folder once. Asked again, a session that moved by itself would stand still. */
export async function carryTrust(cwd: string, fromStateFile: string, toStateFile: string): Promise<void> {
  if (!existsSync(toStateFile)) return;
  const stateIn = (file: string): JsonText => new JsonText(file, readIfThere(file), stateSchema);
  const [folder, state] = [trustedFolder(stateIn(fromStateFile), cwd), stateIn(toStateFile)];
  if (folder === undefined || state.get(trustPath(folder)) === true) return;
  state.set(trustPath(folder), true);
  await writeFileAtomic(toStateFile, state.text);
}
