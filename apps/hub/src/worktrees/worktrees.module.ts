import { Module } from '@nestjs/common';
import { ArtifactsModule } from '../artifacts/artifacts.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { ArtifactRetention } from './artifact-retention.js';
import { WorktreeCleaning } from './worktree-cleaning.js';
import { WorktreeQueries } from './worktree-queries.js';
import { WorktreesController } from './worktrees.controller.js';

@Module({
  imports: [ArtifactsModule, MachinesModule],
  controllers: [WorktreesController],
  providers: [ArtifactRetention, WorktreeCleaning, WorktreeQueries],
})
export class WorktreesModule {}
