import { createBundle, patchBetween } from '@leeway/git';
import { type Changes, LIMITS, type Outcome } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Ended } from '../journal/entry.js';
import type { Upload } from '../journal/step.js';
import { messageOf } from '../platform/sentence.js';
import { Uplink } from '../uplink/uplink.js';
import { ArtifactTransfers, isPassing } from './artifact-transfers.js';
import { Repositories } from './repositories.js';
import { withStranded } from './stranded.js';

const TOO_LARGE = `they pass the limit of ${LIMITS.bundleBytes / 2 ** 20} MiB for a bundle`;

/**
 * The upload phase. An attempt ends on its machine without the hub, and its end is told only once this is done.
 * The bundle is made from the repository each time, so nothing but the journal has to survive.
 */
@Injectable()
export class ChangesSender {
  private readonly sent = new WeakMap<Ended, Ended>();

  constructor(
    private readonly transfers: ArtifactTransfers,
    private readonly uplink: Uplink,
    private readonly repositories: Repositories,
  ) {}

  /** Answers with the entry as the hub is to be told it. Rejects while the hub is away. */
  async send(entry: Ended): Promise<Ended> {
    const { upload, outcome } = entry;
    if (!upload || !outcome.worktree?.changes) return entry;
    const sent = this.sent.get(entry);
    if (sent) return sent;
    const { worktree } = outcome;
    const changes: Changes = { ...outcome.worktree.changes, bundles: null, patch: null };
    let whole: Outcome = { ...outcome, worktree: { ...worktree, changes } };
    try {
      await this.upload(changes, upload);
    } catch (error) {
      if (isPassing(error)) throw error;
      const where = `on the branch ${changes.branch} of ${upload.source}, on ${this.uplink.link?.name ?? 'its machine'}`;
      whole = withStranded(whole, `The changes stay ${where}: ${messageOf(error).replace(/\.$/, '')}.`);
    }
    const uploaded = { ...entry, outcome: whole };
    this.sent.set(entry, uploaded);
    return uploaded;
  }

  /** Fills in `changes` as it goes, so that a patch is kept even when the bundle cannot be sent. */
  private async upload(changes: Changes, { source, origin, named }: Upload): Promise<void> {
    // In the owner's checkout, where the task's own attributes cannot hide a file's text from the patch.
    const repository = await this.repositories.forReading(source);
    // A base that nobody named is this machine's own HEAD, which other clones may lack.
    const without = named || repository.named('remote').length === 0 ? [origin] : ['--remotes'];
    const sendPatch = async (): Promise<void> => {
      const { bytes, cut } = await patchBetween(repository, changes.base, changes.commit, LIMITS.patchBytes);
      if (bytes.length > 0) changes.patch = { id: await this.transfers.upload(bytes), cut };
    };
    const [bundle] = await Promise.all([
      createBundle(repository, changes.commit, without, LIMITS.bundleBytes),
      sendPatch(),
    ]);
    if (bundle === 'too-large') throw new Error(TOO_LARGE);
    changes.bundles = [
      ...(named?.bundle ? [named.bundle] : []),
      ...(bundle === 'empty' ? [] : [await this.transfers.upload(bundle)]),
    ];
  }
}
