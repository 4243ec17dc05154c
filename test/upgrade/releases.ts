import { resolve } from 'node:path';

/** Each release, by the commit that it was built from. */
export const RELEASE_COMMITS: Record<string, string> = { '0.1.0': '4910a52' };

export const builtRelease = (version: string) => resolve('node_modules/.cache/releases', version);
export const binOf = (version: string) => `${builtRelease(version)}/dist/leeway.js`;
