import { Module } from '@nestjs/common';
import { AccountsService } from './accounts.service.js';
import { KnownProfiles } from './known-profiles.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { PollTurnsService } from './poll-turns.service.js';
import { ProfileMonitor } from './profile-monitor.js';

@Module({
  providers: [AccountsService, KnownProfiles, MachineHarnesses, PollTurnsService, ProfileMonitor],
  exports: [AccountsService],
})
export class AccountsModule {}
