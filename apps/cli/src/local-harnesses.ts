import { createHarnesses, type Harnesses } from '@leeway/harness';
import { type Config, readConfig } from '@leeway/home/config';

export function localHarnesses({ programs, passEnv, profiles }: Config = readConfig(process.env)): Harnesses {
  return createHarnesses({ env: process.env, programs, passEnv, profileFolders: profiles });
}
