import { Module } from '@nestjs/common';
import { AccountsService } from './accounts.service.js';
import { KnownProfiles } from './known-profiles.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { PollTurns } from './poll-turns.js';
import { ProfileMonitor } from './profile-monitor.js';

@Module({
  providers: [AccountsService, KnownProfiles, MachineHarnesses, PollTurns, ProfileMonitor],
  exports: [AccountsService],
})
export class AccountsModule {}
