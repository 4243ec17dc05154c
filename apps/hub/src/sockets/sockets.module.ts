import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { Doorkeeper } from './doorkeeper.js';
import { Subscribers } from './subscribers.js';

@Module({ imports: [AccessModule], providers: [Doorkeeper, Subscribers], exports: [Doorkeeper, Subscribers] })
export class SocketsModule {}
