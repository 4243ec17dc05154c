import { Module } from '@nestjs/common';
import { JournalModule } from '../journal/journal.module.js';
import { ArtifactTransfers } from './artifact-transfers.js';
import { ChangesSender } from './changes-sender.js';
import { Cleaner } from './cleaner.js';
import { Repositories } from './repositories.js';
import { WorktreeMaker } from './worktree-maker.js';
import { WorktreeRecords } from './worktree-records.js';
import { Worktrees } from './worktrees.js';

@Module({
  imports: [JournalModule],
  providers: [Repositories, ArtifactTransfers, ChangesSender, Cleaner, WorktreeMaker, WorktreeRecords, Worktrees],
  exports: [ChangesSender, WorktreeRecords, Worktrees],
})
export class WorkspacesModule {}
