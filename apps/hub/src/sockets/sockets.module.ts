import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { SocketGuard } from './socket-guard.js';
import { Subscribers } from './subscribers.js';

@Module({ imports: [AccessModule], providers: [SocketGuard, Subscribers], exports: [SocketGuard, Subscribers] })
export class SocketsModule {}
