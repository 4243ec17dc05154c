import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AccountRoutes } from './account-routes.js';
import { SessionRoutes } from './session-routes.js';
import { Sessions } from './sessions.js';
import { StatusLines } from './status-lines.js';
import { ViewKeeper } from './view-keeper.js';
import { WakePusher } from './wake-pusher.js';

@Module({
  imports: [AccountsModule],
  providers: [AccountRoutes, Sessions, SessionRoutes, StatusLines, ViewKeeper, WakePusher],
})
export class SessionsModule {}
