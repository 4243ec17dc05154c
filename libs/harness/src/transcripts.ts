import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { copyTranscript } from './conversations/copy.js';
import type { Profile } from './harness.js';

/** Both CLIs keep a session in one file, whose name ends with its id, somewhere under one folder of the profile. */
export class Transcripts {
  constructor(private readonly subfolder: string) {}

  async find(profile: Profile, sessionId: string): Promise<string | null> {
    const path = await this.pathInside(profile, sessionId);
    return path && join(profile.folder, path);
  }

  async carry(sessionId: string, from: Profile, to: Profile): Promise<boolean> {
    const path = from.harness === to.harness && (await this.pathInside(from, sessionId));
    if (!path) return false;
    const [source, target] = [resolve(from.folder, path), resolve(to.folder, path)];
    return copyTranscript(source, target).then(
      () => true,
      () => false,
    );
  }

  private async pathInside(profile: Profile, sessionId: string): Promise<string | null> {
    // Given anything but a UUID to resume, Codex silently starts a new thread.
    if (!z.guid().safeParse(sessionId).success) return null;
    const paths = await readdir(join(profile.folder, this.subfolder), { recursive: true }).catch(() => []);
    const path = paths.find((candidate) => candidate.endsWith(`${sessionId}.jsonl`));
    return path ? join(this.subfolder, path) : null;
  }
}
