import { Module } from '@nestjs/common';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { BacklogsController } from './backlogs.controller.js';
import { Backlogs } from './backlogs.service.js';

@Module({ imports: [LifecycleModule], controllers: [BacklogsController], providers: [Backlogs] })
export class BacklogsModule {}
