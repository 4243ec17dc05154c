import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { SessionRoutes } from './session-routes.js';
import { Sessions } from './sessions.js';
import { WakeDelivery } from './wake-delivery.js';

@Module({ imports: [AccountsModule], providers: [Sessions, SessionRoutes, WakeDelivery] })
export class SessionsModule {}
