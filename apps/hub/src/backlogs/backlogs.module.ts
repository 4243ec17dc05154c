import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { BacklogsController } from './backlogs.controller.js';
import { Backlogs } from './backlogs.service.js';

@Module({ imports: [AccountsModule, LifecycleModule], controllers: [BacklogsController], providers: [Backlogs] })
export class BacklogsModule {}
