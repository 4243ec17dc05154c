import { createBundle, patchBetween, Repository } from '@leeway/git';
import { type Changes, LIMITS, type Outcome } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Ended } from '../journal/entry.js';
import type { Upload } from '../journal/step.js';
import { AgentOptions } from '../platform/agent-options.js';
import { messageOf } from '../platform/sentence.js';
import { Uplink } from '../uplink/uplink.js';
import { ArtifactTransfers, isPassing } from './artifact-transfers.js';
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
    private readonly options: AgentOptions,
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
    const repository = await Repository.at(source, this.options.env, 'task');
    // A base that nobody named is this machine's own HEAD, which other clones may lack.
    const without = named || repository.named('remote').length === 0 ? [origin] : ['--remotes'];
    const [patch, bundle] = await Promise.all([
      patchBetween(repository, changes.base, changes.commit, LIMITS.patchBytes),
      createBundle(repository, changes.commit, without, LIMITS.bundleBytes),
    ]);
    if (patch.bytes.length > 0) changes.patch = { id: await this.transfers.upload(patch.bytes), cut: patch.cut };
    if (bundle === 'too-large') throw new Error(TOO_LARGE);
    changes.bundles = [
      ...(named?.bundle ? [named.bundle] : []),
      ...(bundle === 'empty' ? [] : [await this.transfers.upload(bundle)]),
    ];
  }
}
