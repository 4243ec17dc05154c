import { Module } from '@nestjs/common';
import { AccountsService } from './accounts.service.js';
import { KnownProfiles } from './known-profiles.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { PollTurns } from './poll-turns.js';
import { ProfileWatch } from './profile-watch.js';

@Module({
  providers: [AccountsService, KnownProfiles, MachineHarnesses, PollTurns, ProfileWatch],
  exports: [AccountsService],
})
export class AccountsModule {}
